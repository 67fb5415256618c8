//! `exp` and its kin in plain arithmetic: the same bits on every platform, and free of branches so
//! that loops over them vectorise.

/// e^x for x ≤ 0, to about one part in 10^7. Below -87 it gives e^-87.
#[inline(always)]
pub fn exp_negative(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to a whole number, which is then the low bits of the sum.
    const ROUNDER: f32 = 12_582_912.0;
    // ln 2 in two parts, the first short enough for its product with the exponent to be exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;

    let x = if x < -87.0 { -87.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let exponent = shifted - ROUNDER;
    let r = x - exponent * LN_2_HIGH - exponent * LN_2_LOW;
    let taylor = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let exp_r = taylor.iter().fold(1.0 / 5040.0, |sum, term| sum * r + term);
    exp_r * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// Of log-odds `x`, the odds of the less likely outcome.
#[inline(always)]
pub fn lesser_odds(x: f32) -> f32 {
    exp_negative(-x.abs())
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    sigmoid_given(x, lesser_odds(x))
}

/// The same where the [`lesser_odds`] are known.
#[inline(always)]
pub fn sigmoid_given(x: f32, odds: f32) -> f32 {
    (if x < 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

/// ln(1 + x), for x from 0 to 1.
#[inline(always)]
pub fn ln_1p(x: f32) -> f32 {
    // It is 2 artanh(s), and s is at most 1/3, so the series is short.
    let s = x / (2.0 + x);
    let series = [1.0 / 11.0, 1.0 / 9.0, 1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0];
    2.0 * (s * series.iter().fold(1.0 / 13.0, |sum, term| sum * (s * s) + term))
}

/// erfc(x) times e^(x²), for x ≥ 0, to a few parts in 10^7. The coefficients are of a Chebyshev fit
/// (Press and others, Numerical Recipes, section 6.2).
#[inline(always)]
pub fn scaled_erfc(x: f32) -> f32 {
    const FIT: [f64; 10] = [
        0.17087277,
        -0.82215223,
        1.48851587,
        -1.13520398,
        0.27886807,
        -0.18628806,
        0.09678418,
        0.37409196,
        1.00002368,
        -1.26551223,
    ];
    let t = 2.0 / (2.0 + f64::from(x));
    t as f32 * exp_negative(FIT.iter().fold(0.0, |sum, term| sum * t + term) as f32)
}

/// The loss of a quantile's prediction that falls `shortfall` below the label.
pub fn pinball(shortfall: f64, alpha: f64) -> f64 {
    shortfall * if shortfall >= 0.0 { alpha } else { alpha - 1.0 }
}

/// A decimal number, `inf`, `infinity` or `nan`, correctly rounded.
#[cfg(not(feature = "small"))]
#[inline]
pub fn parse_float(text: impl AsRef<[u8]>) -> Option<f64> {
    fast_float2::parse(text).ok()
}

/// The same through JavaScript's `Number`, which saves a small download 13 KB of tables and code.
#[cfg(feature = "small")]
pub fn parse_float(text: impl AsRef<[u8]>) -> Option<f64> {
    let text = std::str::from_utf8(text.as_ref()).ok()?.to_ascii_lowercase();
    match text.strip_prefix(['+', '-']).unwrap_or(&text) {
        "nan" => Some(f64::NAN),
        "inf" | "infinity" if text.starts_with('-') => Some(f64::NEG_INFINITY),
        "inf" | "infinity" => Some(f64::INFINITY),
        // `Number` would also take spaces, hexadecimal and nothing at all.
        size if size.is_empty() || !size.bytes().all(|it| b"0123456789+-.e".contains(&it)) => None,
        _ => Some(wasm_bindgen::JsValue::from_str(&text).unchecked_into_f64())
            .filter(|x| !x.is_nan()),
    }
}

/// As [`parse_float`], but rounded once, to 32 bits.
#[cfg(not(feature = "small"))]
#[inline]
pub fn parse_single(text: &str) -> Option<f32> {
    fast_float2::parse(text).ok()
}

#[cfg(feature = "small")]
pub fn parse_single(text: &str) -> Option<f32> {
    parse_float(text).map(|wide| narrow(wide, text))
}

/// Rounding twice goes wrong only if the double lies just between two floats. JSON's reader then
/// decides, from the text.
#[cfg(any(feature = "small", test))]
fn narrow(wide: f64, text: &str) -> f32 {
    let single = wide as f32;
    if f64::from(single) == wide || wide.to_bits() << 36 != 0 {
        return single;
    }
    let digits = text.trim_start_matches(['+', '-', '0']);
    let zero = if digits.starts_with('.') { "0" } else { "" };
    let (size, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    serde_json::from_str(&format!("{zero}{}e{exponent}", size.trim_end_matches('.')))
        .map_or(single, |size: f32| size.copysign(single))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_rounds_once() {
        for text in [
            "1.00000005960464477539062500001",
            "-001.00000017881393432617187499",
            "+.50000002980232238769531250001",
            "100000005960464477539062500001.E-29",
            "16777217.",
            "7.00649232162408535461864791645e-46",
            "1e39",
            "0.1",
        ] {
            assert_eq!(narrow(text.parse().unwrap(), text), text.parse::<f32>().unwrap(), "{text}");
        }
    }

    #[test]
    fn agree_with_double_precision() {
        for step in -80_000..=80_000 {
            let x = step as f32 / 1000.0;
            let exact = f64::from(x).exp();
            let close = |ours: f32, exact: f64| (f64::from(ours) / exact - 1.0).abs() < 5e-7;
            let scaled = libm::erfc(x.into()) * (f64::from(x) * f64::from(x)).exp();
            assert!(!(0.0..20.0).contains(&x) || close(scaled_erfc(x), scaled), "erfc({x})");
            assert!(x > 0.0 || close(exp_negative(x), exact), "exp({x})");
            assert!(close(sigmoid(x), exact / (1.0 + exact)), "sigmoid({x})");
            let softplus = ln_1p(lesser_odds(x)) + x.max(0.0);
            assert!(close(softplus, exact.ln_1p()), "softplus({x})");
        }
        assert_eq!(sigmoid(f32::MAX), 1.0);
        assert!((0.0..1e-37).contains(&sigmoid(f32::MIN)));
    }
}
