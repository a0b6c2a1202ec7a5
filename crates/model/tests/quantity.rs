#![cfg(test)]

use berth_model::{quantity::Quantity, resources};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn quantities_print_in_the_canonical_form_of_kubernetes() {
    let cases = [
        ("2000m", "2"),
        ("0.5", "500m"),
        (".5", "500m"),
        ("5.", "5"),
        ("+1k", "1k"),
        ("1.5Gi", "1536Mi"),
        ("1024Mi", "1Gi"),
        ("0.5Ki", "512"),
        ("1000Ki", "1000Ki"),
        ("12e6", "12M"),
        ("1E3", "1k"),
        ("1E", "1E"),
        ("1e-3", "1m"),
        ("-1.5", "-1500m"),
        ("0Gi", "0"),
        ("0.0000000001", "1n"),
        ("1e-100", "1n"),
        ("0.1Gi", "107374182400m"),
        ("9Ei", "9223372036854775807"),
        ("1e100", "9223372036854775807"),
    ];
    for (text, canonical) in cases {
        assert_eq!(text.parse::<Quantity>().map(|quantity| quantity.to_string()).as_deref(), Ok(canonical), "{text}");
    }
}

#[test]
fn text_without_a_number_or_with_an_unknown_suffix_is_no_quantity() {
    for text in ["", "Mi", ".", "-", "1.2.3", "1K", "1gb", "1 Gi", "1e", "1e1.5", "--1", "1,5", "２"] {
        assert!(text.parse::<Quantity>().is_err(), "{text:?}");
    }
}

#[test]
fn integers_beyond_the_reach_of_floats_stay_exact() {
    let quantity: Quantity = "9007199254740993".parse().unwrap();
    assert_eq!(quantity.to_units(), 9_007_199_254_740_993);
}

#[test]
fn bare_numbers_in_a_manifest_are_quantities() {
    let read: Vec<Quantity> = serde_json::from_str(r#"[0.5, 2, "250m", 0.1]"#).unwrap();
    assert_eq!(read, [500, 2000, 250, 100].map(Quantity::millis));
}

#[test]
fn amounts_are_described_in_plain_words() {
    let amounts = [("nvidia.com/gpu", "2"), ("memory", "1536Mi"), ("cpu", "500m"), ("example.com/nic", "1")];
    let amounts = amounts.map(|(name, amount)| (name.to_owned(), amount.parse().unwrap())).into();
    assert_eq!(resources::describe_all(&amounts), "0.5 CPU · 1.5 GiB · 2 GPUs · 1 example.com/nic");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn printing_and_parsing_keeps_the_value(text in r"[+-]?[0-9]{1,20}(\.[0-9]{0,12})?([numkMGTPE]|[KMGTPE]i|e-?[0-9]{1,2})?") {
        let quantity: Quantity = text.parse().unwrap();
        prop_assert_eq!(quantity.to_string().parse(), Ok(quantity));
    }

    #[test]
    fn a_fraction_of_a_binary_unit_rounds_up_to_whole_bytes(thousandths in 0..1_000_000u64) {
        let quantity: Quantity = format!("{}.{:03}Gi", thousandths / 1000, thousandths % 1000).parse().unwrap();
        prop_assert_eq!(quantity.to_units().unsigned_abs(), (thousandths << 30).div_ceil(1000));
    }

    #[test]
    fn whatever_parses_has_a_digit(text in r"[-+.0-9eEiKMmµ ]{0,8}") {
        prop_assert!(text.parse::<Quantity>().is_err() || text.contains(|c: char| c.is_ascii_digit()));
    }
}

#[test]
fn the_lowest_integer_is_capped_alike_as_a_number_and_as_text() {
    let number: Quantity = serde_json::from_value(i64::MIN.into()).unwrap();
    assert_eq!(Ok(number), i64::MIN.to_string().parse());
    assert_eq!(number.to_units(), -i64::MAX);
}
