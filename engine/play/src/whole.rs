//! Whole numbers in JSON, which some game engines write back as `1.0`.

use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error as _};
use serde_json::Value;

/// Beyond this a fraction's type has gaps between whole numbers, so digits may have been lost.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Reads a whole number, or null, however it is written.
pub(crate) fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    let value = Value::deserialize(from)?;
    let exact = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..EXACT).contains(it));
    T::deserialize(exact.map_or(value, |it| (it as u64).into())).map_err(D::Error::custom)
}
