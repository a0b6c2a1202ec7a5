//! Plain types that cross the wire.
