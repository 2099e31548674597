import numpy as np
import pytest

from training.scoring import Examples, Scores, baseline


def test_scores_solved_on_paper():
    examples = Examples(np.zeros(4), np.array([*"aaab"]), np.array([*"xxyy"]))
    scores = Scores.of(examples, np.array([*"aacb"]))
    assert scores.confusion.tolist() == [[2, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert scores.f1_by_class == {"a": 0.8, "b": 1.0}
    assert (scores.macro_f1, scores.accuracy) == (0.9, 0.75)
    assert scores.accuracy_by_person == {"x": 1.0, "y": 0.5}
    assert baseline(examples, examples).macro_f1 == pytest.approx(3 / 7)
