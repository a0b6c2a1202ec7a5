//! Layers, the cluster snapshot and the forecast.
