"""scikit-learn's interface: to the method, on a table or on a stream, and to the earlier methods."""

from .audited import AuditedClassifier
from .earlier import Dwork, EarlierMethod, Gillen, Ilvento, KnownDistance, RothblumYona
from .online import OnlineClassifier

__all__ = [
    "AuditedClassifier",
    "Dwork",
    "EarlierMethod",
    "Gillen",
    "Ilvento",
    "KnownDistance",
    "OnlineClassifier",
    "RothblumYona",
]
