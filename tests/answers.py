"""Plausible answers to each exercise, by the name of its function. No wrong one may pass its self-check."""

WRONG = {
    "equal_opportunity": [
        "lambda rate: past.query('repays == 1').groupby('sex').score.quantile(0.3)",
        "lambda rate: past.groupby('sex').score.quantile(rate)",
    ],
    "spiteful": [
        "lambda people: people.groupby('sex').score.rank(pct=True) > 0.75",
        "lambda people: people.score < 0",
    ],
    "shrinkage": [
        "lambda p, d: ((d + ALPHA) / np.maximum(np.abs(p[:, None] - p), 1e-12)).min()",
        "lambda p, d: ALPHA",
    ],
    "after_rounding": ["lambda p: pairs_under(start, p).violates.mean()", "lambda p: 0.25"],
    "same_account": ["lambda batch, p: None", "lambda batch, p: (p.argmax(), p.argmin())"],
    "leveller": [
        "lambda batch, p: (0, 1)",
        "lambda batch, p: (p.argmax(), p.argmin()) if np.ptp(p) > 0.2 else None",
    ],
    "is_fair": [
        "lambda w, alpha: np.ptp(votes @ w) <= alpha",
        "lambda w, alpha: (directions @ w <= np.maximum(d[i, j], alpha)).all()",
        "lambda w, alpha: (directions @ w <= d[i, j] + alpha + epsilon).all()",
    ],
    "least_alpha": [
        "lambda d: 0.48",
        "lambda d: 0.1",
        "lambda d: min((p[:, None] - p - d).max() for p in votes.T[1:])",  # pure rules only
    ],
    "hedge_weights": [
        "lambda losses, eta: softmax(eta * losses.sum(axis=0))",
        "lambda losses, eta: softmax(-eta * losses[-1])",
        "lambda losses, eta: softmax(-np.log(2) * losses.sum(axis=0))",
    ],
    "as_examples": [
        "lambda nu: (nu > 0, np.abs(nu))",
        "lambda nu: (0 * nu, nu)",
        "lambda nu: ((1 - nu) / 2, 1 + 0 * nu)",
    ],
    "reachable": ["lambda people: 2 ** len(people)", "lambda people: min(2 ** len(people), len(H))"],
    "predicted": ["lambda T, C, eta: T / C", "lambda T, C, eta: (T + np.log(0.25) / eta) / C"],
    "grumbler": ["lambda batch, p: None", "lambda batch, p: (0, 1) if p[0] - p[1] > 0.15 else None"],
    "clean_batches_needed": [
        "lambda beta, k, delta: int(np.ceil(np.log(delta) / (k * np.log(1 - beta))))",
        "lambda beta, k, delta: int(np.ceil(np.log(0.05) / (k // 2 * np.log(1 - beta))))",
    ],
    "tired": [
        "lambda batch, p: auditor(batch, p) if batch.rng.random() < 0.5 else None",
        "lambda batch, p: (0, 1) if batch.rng.random() < 0.02 else None",
    ],
    "tilt": ["lambda w, a, b: w @ a - b", "lambda *_: 0.5"],
    "complaints_at": ["lambda push: push", "lambda push: 900 + 300 * push"],
    "both_camps": [
        "lambda votes: votes.sum(axis=0) >= 2",
        "lambda votes: votes[:4].any(axis=0) & votes[4:].any(axis=0)",
    ],
    "recovered": ["lambda n: n / (n + 1)"],
    "learn_against": [
        "lambda distance: fl.AuditedClassifier(n_rounds=400).fit(X, y)",
        "lambda distance: fl.AuditedClassifier(fl.SimulatedAuditor(fl.RankDistance(X, ['age'], 0))).fit(X, "
        "y)",
    ],
    "paired_difference": [
        "lambda t, a, b: t[t.learner == a].error.sub(t[t.learner == b].error.mean()).agg(['mean', 'sem'])"
    ],
    "expected_cut": [
        "lambda real, shown, d: np.mean(shown > d + TOLERANCE) * (real - shown)",
        "lambda real, shown, d: np.mean(shown > d) * (real - shown + EPSILON)",
    ],
    "reach_of": ["lambda points: np.ptp(points) / 4", "lambda points: np.ptp(expit(points))"],
    "differ": ["lambda first, second: first * (1 - second) + second * (1 - first)", "lambda *_: 0"],
    "variance": ["lambda chance: 1 / chance", "lambda chance: chance * (1 - chance)"],
}

# Right, but reached in another way than the course's own solution.
RIGHT = {
    "shrinkage": [
        "lambda p, d: __import__('scipy').optimize.bisect("
        "lambda s: 1 if s > 1 or (s * np.abs(p[:, None] - p) > d + ALPHA).any() else -1, 0, 1.5, xtol=1e-3)"
    ],
}
