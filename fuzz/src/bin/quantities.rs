//! Two quantities, one on each line.

#![no_main]

use berth_model::quantity::Quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('\n').unwrap_or((text, "1"));
    let (Some(a), Some(b)) = (read(first), read(second)) else { return };
    assert_eq!(a + b, b + a);
    assert_eq!(a.cmp(&b), (a - b).cmp(&Quantity::ZERO));
    assert_eq!(a * 2, a + a);
    if let Some(times) = a.holds(b).filter(|times| *times > 0) {
        assert!(b * times <= a);
    }
    [a, a + b, a - b, a * u32::MAX, a.as_stored()].into_iter().for_each(check);
});

/// As a string, or as a bare number of JSON.
fn read(text: &str) -> Option<Quantity> {
    let as_number = serde_json::from_str(text).ok().inspect(|number| check(*number));
    text.parse().ok().or(as_number)
}

fn check(quantity: Quantity) {
    let printed = quantity.to_string();
    assert_eq!(printed.parse(), Ok(quantity), "{printed}");
    assert_eq!(quantity.as_stored().as_stored(), quantity.as_stored());
    assert_eq!(quantity.to_millis(), quantity.as_stored().to_millis());
    assert_eq!(quantity.to_units() == 0, quantity.is_zero());
}
