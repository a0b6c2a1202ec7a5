//! Use cases: what a caller may do, doing it, and recording it.
