"""Training the ST-LSTM."""
