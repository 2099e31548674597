"""The spatio-temporal LSTM with trust gates (Liu, Shahroudy, Xu and Wang, ECCV 2016).

The cell at joint step j of time step t needs those at (j-1, t) and (j, t-1). So all cells with the
same j + t are independent, and each such anti-diagonal is computed in one batched step.
"""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

CHAIN = tuple(range(16))
TREE = tuple(
    number - 1
    for number in (
        1, 2, 3, 2, 4, 5, 6, 5, 4, 2, 7, 8, 9, 8, 7, 2, 1,
        10, 11, 12, 13, 12, 11, 10, 14, 15, 16, 15, 14, 10, 1,
    )
)  # fmt: skip
_TRUST_SPREAD = 0.5

State = tuple[tf.Tensor, tf.Tensor]


class StLstmCell(keras.Layer):  # type: ignore[misc]
    """One layer's weights. The input's share of each gate is worked out for all cells at once."""

    def __init__(self, features: int, units: int, trust: bool) -> None:
        super().__init__()
        self.units, self.trust = units, trust
        gates = (6 if trust else 5) * units
        self.from_input = keras.layers.Dense(gates)
        self.from_input.build((None, features))
        self.from_context = self.add_weight((2 * units, gates), "glorot_uniform")
        self.built = True

    def step(self, projected: tf.Tensor, joint_before: State, time_before: State) -> State:
        """Map any number of cells' `from_input` and neighbouring (h, c) to their own (h, c)."""
        context = tf.concat([joint_before[0], time_before[0]], -1) @ self.from_context
        main = 5 * self.units
        admit, by_joint, by_time, show, news = tf.split(
            projected[..., :main] + context[..., :main], 5, -1
        )
        fresh = tf.sigmoid(admit) * tf.tanh(news)
        kept = tf.sigmoid(by_joint) * joint_before[1] + tf.sigmoid(by_time) * time_before[1]
        if self.trust:
            surprise = tf.tanh(projected[..., main:]) - tf.tanh(context[..., main:])
            trust = tf.exp(-_TRUST_SPREAD * surprise * surprise)
            fresh, kept = trust * fresh, (1 - trust) * kept
        memory = fresh + kept
        return tf.sigmoid(show) * tf.tanh(memory), memory


def by_diagonals(cell: StLstmCell, inputs: tf.Tensor) -> tf.Tensor:
    """Map (times, joints, batch, features) to the same with `units`, a diagonal at a step."""
    times, joints = inputs.shape[:2]
    time = np.arange(times, dtype=np.int32)
    joint = np.arange(times + joints - 1, dtype=np.int32)[:, None] - time
    flat = tf.reshape(inputs, (times * joints, -1, inputs.shape[-1]))
    skewed = cell.from_input(tf.gather(flat, time * joints + joint.clip(0, joints - 1)))
    begun = tf.constant(joint[:, :, None, None] >= 0, tf.float32)

    def advance(before: State, diagonal: tuple[tf.Tensor, tf.Tensor]) -> State:
        projected, live = diagonal
        earlier = [tf.pad(part[:-1], [(1, 0), (0, 0), (0, 0)]) for part in before]
        shown, memory = cell.step(projected, before, (earlier[0], earlier[1]))
        return shown * live, memory * live

    zeros = tf.zeros_like(skewed[0, :, :, : cell.units])
    shown, _ = tf.scan(advance, (skewed, begun), (zeros, zeros))
    places = (np.arange(joints, dtype=np.int32) + time[:, None]) * times + time[:, None]
    return tf.gather(tf.reshape(shown, (joint.size, -1, cell.units)), places)


class StLstm(keras.Layer):  # type: ignore[misc]
    """Two layers, from (batch, times, 16, features) to logits at each (time, joint step, batch)."""

    def __init__(
        self,
        features: int,
        classes: int,
        units: int,
        order: Sequence[int],
        trust: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.order = np.array(order, np.int32)
        self.cells = [StLstmCell(each, units, trust) for each in (features + len(CHAIN), units)]
        self.dropout = keras.layers.Dropout(dropout)
        self.head = keras.layers.Dense(classes)
        self.head.build((None, units))
        self.built = True

    def call(
        self, windows: tf.Tensor, training: bool = False, sweep: Any = by_diagonals
    ) -> tf.Tensor:
        # One set of weights serves every joint, so each is told which joint it is.
        which = tf.zeros_like(windows[..., :1]) + np.eye(windows.shape[2], dtype="f")
        signal = tf.gather(
            tf.transpose(tf.concat([windows, which], -1), (1, 2, 0, 3)), self.order, axis=1
        )
        for cell in self.cells:
            signal = self.dropout(sweep(cell, signal), training=training)
        return self.head(signal)
