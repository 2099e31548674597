"""PyDNet (Liu et al., Table 1): a residual network of pyramids of dilated, grouped convolutions.

The paper gives no code. The input's layout, the branches' widths and the way that layer 1 joins
layer 3 are our readings, which come within 2% of its number of parameters.
"""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from fitmotion.arrays import Floats


class Stage(NamedTuple):
    """Each of `branches` is (channels, groups, dilation)."""

    planes: int
    blocks: int
    stride: int
    branches: tuple[tuple[int, int, int], ...]


_STAGES = (
    Stage(48, 2, 1, ((12, 3, 1), (12, 6, 2), (12, 6, 2), (12, 12, 3))),
    Stage(96, 3, 2, ((48, 12, 2), (48, 16, 3))),
    Stage(192, 4, 2, ((48, 6, 1), (48, 12, 2), (96, 12, 3))),
    Stage(384, 2, 1, ((384, 16, 3),)),
)
_STEM_WIDTH, _STEM_KERNEL, _EXPANSION = 48, 7, 4


@dataclass(frozen=True)
class Design:
    """The antenna grid is enlarged to `size`. The last three are for the paper's comparisons."""

    size: int = 136
    narrowing: int = 1
    most_blocks: int = 4
    pyramid: bool = True
    dilated: bool = True
    masked_branch: int | None = None


PRESETS = {"paper": Design(), "compact": Design(size=24, narrowing=4, most_blocks=1)}


class Stem(keras.Layer):  # type: ignore[misc]
    """Bilinear enlargement and then a 7x7 convolution of stride 2.

    Both are linear, so `folded` applies the kernel at the antennas and enlarges its results
    instead. That gives the same numbers for a thirtieth of the work.
    """

    def __init__(self, size: int, folded: bool, name: str) -> None:
        super().__init__(name=name)
        self.size, self.folded = size, folded

    def build(self, shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight(
            (_STEM_KERNEL, _STEM_KERNEL, shape[3], _STEM_WIDTH), "he_normal", name="kernel"
        )

    def call(self, grid: tf.Tensor) -> tf.Tensor:
        if not self.folded:
            return tf.nn.conv2d(
                tf.image.resize(grid, (self.size, self.size)), self.kernel, 2, "SAME"
            )
        _, rows, columns, channels = grid.shape
        half, taps = self.size // 2, _STEM_KERNEL
        weights = tf.reshape(tf.transpose(self.kernel, (2, 0, 1, 3)), (channels, -1))
        at_antennas = tf.reshape(grid @ weights, (-1, rows, columns, taps, taps * _STEM_WIDTH))
        by_row = tf.reshape(
            tf.transpose(at_antennas, (0, 1, 3, 2, 4)),
            (-1, rows * taps, columns * taps * _STEM_WIDTH),
        )
        down = tf.reshape(self._reach(rows) @ by_row, (-1, columns * taps, _STEM_WIDTH))
        return tf.reshape(self._reach(columns) @ down, (-1, half, half, _STEM_WIDTH))

    def _reach(self, antennas: int) -> tf.Tensor:
        """Return (outputs, antennas x taps): what each antenna gives each tap of each output."""
        centres = (np.arange(self.size) + 0.5) * antennas / self.size - 0.5
        enlarging = np.stack(
            [np.interp(centres, range(antennas), one) for one in np.eye(antennas)], 1
        )
        padded = np.pad(enlarging, [((_STEM_KERNEL - 2) // 2, _STEM_KERNEL), (0, 0)])
        taps = padded[np.arange(0, self.size, 2)[:, None] + np.arange(_STEM_KERNEL)]
        return tf.constant(taps.transpose(0, 2, 1).reshape(len(taps), -1), tf.float32)


class Branch(keras.Layer):  # type: ignore[misc]
    """A grouped 3x3 convolution. A CPU trains it ten times faster as a `dense` one with zeros."""

    def __init__(
        self, channels: int, groups: int, dilation: int, stride: int, dense: bool, name: str
    ) -> None:
        super().__init__(name=name)
        self.channels, self.groups, self.dense = channels, groups, dense
        self.dilation, self.stride = dilation, stride

    def build(self, shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight(
            (3, 3, shape[3] // self.groups, self.channels), "he_normal", name="kernel"
        )

    def call(self, signal: tf.Tensor) -> tf.Tensor:
        kernel, (*_, each, _) = self.kernel, self.kernel.shape
        if self.dense:
            mask = np.kron(np.eye(self.groups), np.ones((each, self.channels // self.groups)))
            kernel = tf.tile(kernel, (1, 1, self.groups, 1)) * mask.astype("f")
        if self.dilation >= signal.shape[1]:  # Only the middle tap reaches anything.
            kernel = kernel[1:2, 1:2]
        padded = tf.pad(
            signal, [(0, 0), *[[self.dilation * (kernel.shape[0] // 2)] * 2] * 2, (0, 0)]
        )
        return tf.raw_ops.Conv2D(
            input=padded,
            filter=kernel,
            strides=(1, self.stride, self.stride, 1),
            padding="VALID",
            dilations=(1, self.dilation, self.dilation, 1),
        )


def pydnet(
    shape: tuple[int, ...], outputs: int, design: Design, *, folded: bool = True, dense: bool = True
) -> keras.Model:
    """Build it from (receivers, transmitters, channels). The options change speed, not weights."""
    names = map("layer{}".format, itertools.count())

    def normal(signal: tf.Tensor) -> tf.Tensor:
        return layers.BatchNormalization(momentum=0.95, name=next(names))(signal)

    def pointwise(signal: tf.Tensor, width: int, stride: int = 1) -> tf.Tensor:
        return normal(layers.Conv2D(width, 1, stride, use_bias=False, name=next(names))(signal))

    def block(signal: tf.Tensor, stage: Stage, stride: int) -> tf.Tensor:
        planes = stage.planes // design.narrowing
        narrow = layers.ReLU()(pointwise(signal, planes))
        branches = []
        for index, (channels, groups, dilation) in enumerate(
            stage.branches if design.pyramid else [(stage.planes, 1, 1)]
        ):
            channels //= design.narrowing
            groups, dilation = math.gcd(groups, channels, planes), dilation if design.dilated else 1
            branch = Branch(channels, groups, dilation, stride, dense, next(names))(narrow)
            masked = index == design.masked_branch and len(stage.branches) > 1
            branches.append(0 * branch if masked else branch)
        joined = layers.Concatenate()(branches) if len(branches) > 1 else branches[0]
        wide = pointwise(layers.ReLU()(normal(joined)), planes * _EXPANSION)
        fits = signal.shape[1:] == wide.shape[1:]
        return layers.ReLU()(wide + (signal if fits else pointwise(signal, wide.shape[3], stride)))

    grid = keras.Input(shape)
    signal = layers.ReLU()(normal(Stem(design.size, folded, "stem")(grid)))
    for number, stage in enumerate(_STAGES, start=1):
        for index in range(min(stage.blocks, design.most_blocks)):
            signal = block(signal, stage, 1 if index else stage.stride)
        if number == 1:
            early = signal
        if number == 3:
            pool, join = layers.AveragePooling2D(4), layers.Conv2D(signal.shape[3], 1, name="join")
            signal += join(pool(early)) if folded else pool(join(early))
    return keras.Model(
        grid, layers.Dense(outputs, name="head")(layers.GlobalAveragePooling2D()(signal))
    )


def rebuilt(network: keras.Model, design: Design, *, folded: bool, dense: bool) -> keras.Model:
    """Return the same function with the same weights, worked out in another way."""
    other = pydnet(
        network.input_shape[1:], network.output_shape[1], design, folded=folded, dense=dense
    )
    set_weights(other, weights_of(network))
    return other


def weights_of(network: keras.Model) -> dict[str, Floats]:
    """Name the weights, since Keras orders them by a graph that the options change."""
    return {weight.path: weight.numpy() for weight in network.weights}


def set_weights(network: keras.Model, weights: Mapping[str, Floats]) -> None:
    for weight in network.weights:
        weight.assign(weights[weight.path])
