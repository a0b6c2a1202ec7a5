//! A file of objects: read, rendered and forecast.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| berth_fuzz::check_manifest(text));
