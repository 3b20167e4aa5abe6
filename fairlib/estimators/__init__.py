"""The method behind scikit-learn's interface: on a table at once, or on a stream as it comes."""

from .audited import AuditedClassifier
from .online import OnlineClassifier

__all__ = ["AuditedClassifier", "OnlineClassifier"]
