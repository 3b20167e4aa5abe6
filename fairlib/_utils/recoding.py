"""Which label is the positive one, after scikit-learn has recoded the labels.

`cross_val_predict` and the voting and stacking ensembles hand `fit` the codes 0 and 1 in place of the labels,
and do not say so. With the labels 1 and 2, `positive=1` would then name the other class. Only the caller's
own encoder can tell, so it is looked for in the calls that led here.
"""

from traceback import walk_stack

from sklearn.preprocessing import LabelEncoder

from .arrays import Label

RECODERS = ["sklearn.model_selection", "sklearn.ensemble"]


def positive_code(positive: Label) -> Label:
    """Find what stands for the label `positive` in a `y` of zeros and ones."""
    callers = [frame for frame, _ in walk_stack(None) if frame.f_globals.get("__package__") in RECODERS]
    for frame in reversed(callers):
        held = frame.f_locals | getattr(frame.f_locals.get("self"), "__dict__", {})
        for encoder in held.values():
            labels = encoder.classes_.tolist() if isinstance(encoder, LabelEncoder) else []
            if positive in labels:
                return labels.index(positive)
    if any(frame.f_locals.get("method") == "predict_proba" for frame in callers):
        raise ValueError(
            f"positive={positive!r} is ambiguous: scikit-learn has recoded y as 0 and 1, and a parallel "
            "worker cannot see how. Pass y == your positive label and leave out positive, or set n_jobs=None."
        )
    return positive
