"""How good a policy is: bounds, certificates, and comparisons with the best and the free policies."""

from .best_fair import best_fair_policy, best_policy_within, lagrangian_regret
from .certificate import Certificate, CheckCertificate, TwinCertificate, acceptance_audit, certify
from .conformance import check_learner
from .free_baselines import best_constant, cautious_policy, free_policies, most_accurate
from .groups import group_report, search_subgroups
from .violations import measure_beta, random_pairs

__all__ = [
    "Certificate",
    "CheckCertificate",
    "TwinCertificate",
    "acceptance_audit",
    "best_constant",
    "best_fair_policy",
    "best_policy_within",
    "cautious_policy",
    "certify",
    "check_learner",
    "free_policies",
    "group_report",
    "lagrangian_regret",
    "measure_beta",
    "most_accurate",
    "random_pairs",
    "search_subgroups",
]
