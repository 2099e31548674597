"""The networks that `train imu` fits, and the paper's way of fitting them."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from fitmotion.arrays import Floats, Ints
from training.classifiers import Classifier

EPOCHS = 30
_BATCH = 300
_LEARNING_RATE = 0.001
_LEAST_STEPS_AN_EPOCH = 20
_MOST_STEPS_AN_EPOCH = 60


def head(width: int, classes: int) -> keras.Model:
    """New last layers for the starter's frozen convolutions."""
    return keras.Sequential(
        [
            keras.Input((width,)),
            layers.Dropout(0.1),
            layers.Dense(192, "relu"),
            layers.Dropout(0.3),
            layers.Dense(classes, "softmax"),
        ]
    )


def cnn(shape: tuple[int, ...], classes: int) -> keras.Model:
    """The paper's 1D-CNN. It does not give the widths, so those are ours."""
    return keras.Sequential(
        [
            keras.Input(shape),
            layers.Conv1D(32, 5, activation="relu", padding="same"),
            layers.MaxPooling1D(),
            layers.Conv1D(64, 5, activation="relu", padding="same"),
            layers.MaxPooling1D(),
            layers.Conv1D(96, 5, 2, activation="relu", padding="same"),
            layers.GlobalAveragePooling1D(),
            layers.Dropout(0.3),
            layers.Dense(classes, "softmax"),
        ]
    )


def fit_network(
    network: keras.Model,
    inputs: Floats,
    labels: Ints,
    validation: tuple[Floats, Ints] | None = None,
    on_epoch: Callable[[], None] = lambda: None,
) -> Classifier:
    """Fit by cross-entropy with Adam at 0.001 in batches of 300, for a bounded number of steps."""
    steps = int(np.clip(len(labels) // _BATCH, _LEAST_STEPS_AN_EPOCH, _MOST_STEPS_AN_EPOCH))
    examples = tf.data.Dataset.from_tensor_slices((inputs, labels))
    network.compile(
        keras.optimizers.Adam(_LEARNING_RATE),
        "sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    history = network.fit(
        examples.shuffle(len(labels)).repeat().batch(_BATCH, drop_remainder=True),
        epochs=EPOCHS,
        steps_per_epoch=steps,
        validation_data=validation,
        validation_batch_size=1024,
        shuffle=False,
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: on_epoch())],
        verbose=0,
    ).history
    return Classifier(
        predict=lambda rows: network.predict(rows, batch_size=1024, verbose=0),
        graph=lambda rows: network(rows, training=False),
        variables=[weight.value for weight in network.weights],
        history=history,
    )
