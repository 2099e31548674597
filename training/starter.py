"""The starter 1D-CNN, which ships in the package.

It learns every movement that the sources name, chores and shoulder drills too, and reports those
outside the catalogue together as `none`: telling them apart makes for a richer embedding. It also
learns how long a repetition takes, which tells the counter what one repetition is.

It reads the accelerometer alone. Nine exercises were recorded only without a gyroscope, so a
network that saw one would learn that no phone with a gyroscope ever does them.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from fitmotion.arrays import Floats
from fitmotion.exercises import NONE
from fitmotion.imu.augment import Augmenter
from fitmotion.imu.labelled import Labelled
from fitmotion.imu.windows import WINDOW
from serving.bundle import STATISTICS, Bundle
from training.bouts import Bout, bouts_of
from training.datasets.public import OTHER_PREFIX, SPAR_DRILLS
from training.export import Graph, export
from training.manifest import phone_manifest
from training.networks import upright
from training.statistics import fit_statistics

SOURCES = ("wechat-hiit", "wechat-four-moves", "ulift", "cara", "spar")
STEPS = 8000
EMBEDDING = 128

_BATCH = 128
_PEAK_RATE = 4e-3
_WARM_UP_SHARE = 0.03
_WEIGHT_DECAY = 0.05
_SMOOTHING = 0.03
_TEMPO_WEIGHT = 1.0
_TEMPO_TOLERANCE = 0.15
_STATISTICS_WINDOWS = 40_000
_DRILL_ODDS = 0.2
"""Shoulder drills are rarer in a gym than in training, and resemble raises and rows."""
_UNCOUNTED_WEIGHT = 0.4
"""Of a bout whose repetitions were not found, and which may therefore hold pauses."""


def train_starter(
    items: Sequence[Labelled],
    *,
    steps: int = STEPS,
    seed: int = 0,
    on_step: Callable[[], None] = lambda: None,
) -> Bundle:
    """Train on everyone in `items`. The recipe is fixed, so nobody is kept for validation."""
    keras.utils.set_random_seed(seed)
    bouts = [bout for item in items for bout in bouts_of(item)]
    movements = sorted({bout.exercise for bout in bouts})
    labels = (NONE, *sorted({*map(_label, movements)} - {NONE}))
    augmenter = Augmenter([bout.samples for bout in bouts], _weights(bouts), seed)
    network = _network(len(movements))

    step = _training_step(network, steps)
    classes = np.array([movements.index(bout.exercise) for bout in bouts], np.int32)
    periods_s = np.array([bout.period_s for bout in bouts])
    for _ in range(steps):
        windows, chosen, speed = augmenter.draw(_BATCH)
        step(windows, classes[chosen], np.log(periods_s[chosen] / speed, dtype=np.float32))
        on_step()

    graph = _serving_graph(network, movements, labels)
    windows, chosen, _ = augmenter.draw(min(_STATISTICS_WINDOWS, steps * _BATCH))
    embeddings = network.predict(upright.upright_features(windows), batch_size=1024, verbose=0)[0]
    bout_labels = np.array([labels.index(_label(bout.exercise)) for bout in bouts])
    statistics = fit_statistics(embeddings, bout_labels[chosen], seed)
    manifest = phone_manifest("cnn", "starter", labels, EMBEDDING, (item.who for item in items))
    variables = [weight.value for weight in network.weights]
    return export(graph, variables, manifest, {STATISTICS: statistics.to_bytes()})


def _label(movement: str) -> str:
    return NONE if movement.startswith(OTHER_PREFIX) else movement


def _weights(bouts: Sequence[Bout]) -> Floats:
    """Give each movement of each source its share of the draws, however long it was recorded."""
    rows = [
        len(bout.samples) * (_UNCOUNTED_WEIGHT if np.isnan(bout.period_s) else 1) for bout in bouts
    ]
    totals: Counter[tuple[str, str]] = Counter()
    for bout, count in zip(bouts, rows, strict=True):
        totals[bout.source, bout.exercise] += round(count)
    return np.asarray(
        np.array(rows) * [_share(bout) / totals[bout.source, bout.exercise] for bout in bouts]
    )


def _share(bout: Bout) -> float:
    if bout.exercise == NONE:
        return 7.0 if bout.source == "ulift" else 0.3  # Only ulift has the rests of real workouts.
    if bout.exercise.startswith(OTHER_PREFIX):
        return 0.15 if bout.source == "cara" else 0.6  # There are 41 chores.
    return {"ulift": 1.2, "wechat-hiit": 1.2, "wechat-four-moves": 0.4}.get(bout.source, 0.8)


def _network(movements: int) -> keras.Model:
    def convolved(signal: tf.Tensor, width: int, kernel: int, stride: int = 1) -> tf.Tensor:
        convolution = layers.Conv1D(width, kernel, stride, "same", use_bias=False)
        return layers.BatchNormalization(momentum=0.95)(convolution(signal))

    def residual(signal: tf.Tensor) -> tf.Tensor:
        return layers.ReLU()(signal + convolved(signal, signal.shape[-1], 3))

    features = keras.Input((WINDOW, upright.FEATURES))
    signal = layers.ReLU()(convolved(features, 32, 5, 2))
    signal = layers.ReLU()(convolved(signal, 56, 5, 2))
    signal = residual(layers.ReLU()(convolved(signal, 80, 5, 2)))
    signal = residual(layers.ReLU()(convolved(signal, 112, 3, 2)))
    embedding = layers.GlobalAveragePooling1D()(layers.ReLU()(convolved(signal, EMBEDDING, 3)))
    logits = layers.Dense(movements)(layers.Dropout(0.2)(embedding))
    log_period = layers.Dense(1)(layers.Dense(32, "relu")(embedding))
    return keras.Model(features, [embedding, logits, log_period])


def _training_step(network: keras.Model, steps: int) -> Callable[..., None]:
    warm_up = round(steps * _WARM_UP_SHARE)
    rate = keras.optimizers.schedules.CosineDecay(
        _PEAK_RATE / 40, steps - warm_up, warmup_target=_PEAK_RATE, warmup_steps=warm_up
    )
    optimizer = keras.optimizers.AdamW(rate, weight_decay=_WEIGHT_DECAY)
    naming = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=_SMOOTHING)

    def step(windows: tf.Tensor, classes: tf.Tensor, log_periods: tf.Tensor) -> None:
        features = upright.upright_features(windows)
        timed = tf.math.is_finite(log_periods)
        with tf.GradientTape() as tape:
            _, logits, guessed = network(features, training=True)
            miss = tf.where(timed, guessed[:, 0] - tf.where(timed, log_periods, 0), 0)
            loss = naming(tf.one_hot(classes, logits.shape[-1]), logits)
            loss += _TEMPO_WEIGHT * tf.reduce_mean(tf.sqrt(miss * miss + _TEMPO_TOLERANCE**2))
        weights = network.trainable_variables
        optimizer.apply(tape.gradient(loss, weights), weights)

    compiled: Callable[..., None] = tf.function(step, jit_compile=True)
    return compiled


def _serving_graph(network: keras.Model, movements: list[str], labels: tuple[str, ...]) -> Graph:
    gathering = np.array([[_label(name) == label for label in labels] for name in movements], "f")
    others = np.array([name.startswith(OTHER_PREFIX) for name in movements], "f")
    bias = np.log([_DRILL_ODDS if name in SPAR_DRILLS else 1 for name in movements], dtype="f")

    def graph(windows: tf.Tensor) -> dict[str, tf.Tensor]:
        embedding, logits, log_period = network(upright.upright_features(windows), training=False)
        shares = tf.nn.softmax(logits + bias)
        return {
            "probabilities": shares @ gathering,
            "embedding": embedding,
            "other": tf.reduce_sum(shares * others, axis=1),
            "period_s": tf.clip_by_value(tf.exp(log_period[:, 0]), 0.3, 10),
        }

    return graph
