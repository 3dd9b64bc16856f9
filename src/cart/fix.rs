//! PICO-8's one number type: signed 16.16 fixed point.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

/// A 16.16 number, held as its raw bits. Sums and products wrap; quotients saturate.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fix(pub i32);

impl Fix {
    pub const ZERO: Fix = Fix(0);
    pub const ONE: Fix = Fix(1 << 16);
    pub const MAX: Fix = Fix(i32::MAX);

    /// Wraps, as a literal does.
    #[inline]
    pub const fn from_int(n: i32) -> Fix {
        Fix(n << 16)
    }

    /// The floor.
    #[inline]
    pub const fn int(self) -> i32 {
        self.0 >> 16
    }

    #[inline]
    pub const fn floor(self) -> Fix {
        Fix(self.0 & !0xffff)
    }

    #[inline]
    pub fn ceil(self) -> Fix {
        -(-self).floor()
    }

    #[inline]
    pub const fn abs(self) -> Fix {
        Fix(self.0.saturating_abs())
    }

    #[inline]
    pub fn sqrt(self) -> Fix {
        if self.0 <= 0 {
            return Fix::ZERO;
        }
        // The square has under 48 bits, so a double's root floors to the exact answer.
        Fix((f64::from(self.0) * 65536.0).sqrt() as i32)
    }

    /// Square-and-multiply in fixed point, whose rounding carts can see.
    pub fn pow(self, exponent: Fix) -> Fix {
        let base = if exponent.0 < 0 { Fix::ONE / self } else { self };
        let bits = exponent.0.unsigned_abs();
        let mut result = Fix::ONE;
        let (mut square, mut whole) = (base, bits >> 16);
        while whole != 0 {
            if whole & 1 != 0 {
                result = result * square;
            }
            square = square * square;
            whole >>= 1;
        }
        let (mut root, mut fraction) = (base, bits as u16);
        if fraction != 0 && base.0 <= 0 {
            return Fix::ZERO;
        }
        while fraction != 0 {
            root = root.sqrt();
            if fraction & 0x8000 != 0 {
                result = result * root;
            }
            fraction <<= 1;
        }
        result
    }

    /// `<<`. A negative count shifts right, logically.
    #[inline]
    pub fn shift_left(self, count: Fix) -> Fix {
        let (bits, n) = (self.0 as u32, count.int());
        let shifted =
            if n >= 0 { bits.checked_shl(n as u32) } else { bits.checked_shr(n.unsigned_abs()) };
        Fix(shifted.unwrap_or(0) as i32)
    }

    /// `>>`, which keeps the sign.
    #[inline]
    pub fn shift_right(self, count: Fix) -> Fix {
        match count.int() {
            n @ 0.. => Fix(self.0 >> n.min(31)),
            n => Fix(self.0.checked_shl(n.unsigned_abs()).unwrap_or(0)),
        }
    }

    /// `>>>`, which shifts zeros in.
    #[inline]
    pub fn shift_right_logical(self, count: Fix) -> Fix {
        match count.int() {
            n @ 0.. => Fix((self.0 as u32).checked_shr(n as u32).unwrap_or(0) as i32),
            _ => self.shift_right(count),
        }
    }

    #[inline]
    pub fn rotate_left(self, count: Fix) -> Fix {
        Fix(self.0.rotate_left(count.int() as u32 & 31))
    }

    #[inline]
    pub fn rotate_right(self, count: Fix) -> Fix {
        Fix(self.0.rotate_right(count.int() as u32 & 31))
    }

    /// As `print` shows it: at most four decimals. Carts join numbers to strings in inner loops,
    /// where the general formatter is too slow.
    pub fn digits(self, room: &mut [u8; 11]) -> &[u8] {
        let magnitude = self.0.unsigned_abs();
        let (mut whole, mut decimals) = match magnitude & 0xffff {
            ..=6 => (magnitude >> 16, 0),
            0xfffa.. => ((magnitude >> 16) + 1, 0),
            fraction => (magnitude >> 16, (fraction * 10_000 + 0x8000) >> 16),
        };
        let (mut start, mut end) = (6, 6);
        while start == 6 || whole > 0 {
            start -= 1;
            (room[start], whole) = (b'0' + (whole % 10) as u8, whole / 10);
        }
        if self.0 < 0 {
            start -= 1;
            room[start] = b'-';
        }
        room[6] = b'.';
        while decimals > 0 {
            end = end.max(7) + 1;
            (room[end - 1], decimals) = (b'0' + (decimals / 1000) as u8, decimals % 1000 * 10);
        }
        &room[start..end]
    }

    /// Reads text as `tonum` does: spaces, a sign, then a decimal (with an optional exponent),
    /// hex or binary numeral.
    pub fn parse(text: &[u8]) -> Option<Fix> {
        match text.trim_ascii() {
            [b'-', digits @ ..] => Fix::parse_numeral(digits).map(Neg::neg),
            [b'+', digits @ ..] | digits => Fix::parse_numeral(digits),
        }
    }

    fn parse_numeral(text: &[u8]) -> Option<Fix> {
        match text {
            [b'0', b'x' | b'X', digits @ ..] => Fix::parse_bits(digits, 4),
            [b'0', b'b' | b'B', digits @ ..] => Fix::parse_bits(digits, 1),
            [b'0'..=b'9' | b'.', ..] => {
                let value: f64 = str::from_utf8(text).ok()?.parse().ok()?;
                Some(Fix((value * 65536.0) as i64 as i32))
            }
            _ => None,
        }
    }

    fn parse_bits(text: &[u8], bits_per_digit: u32) -> Option<Fix> {
        let mut parts = text.splitn(2, |&c| c == b'.');
        let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let digit = |c: u8| char::from(c).to_digit(1 << bits_per_digit);
        let mut raw = 0u32;
        for &c in whole {
            raw = raw << bits_per_digit | digit(c)? << 16;
        }
        let mut place = 1u32 << 16;
        for &c in fraction {
            place >>= bits_per_digit;
            raw |= digit(c)? * place;
        }
        Some(Fix(raw as i32))
    }
}

impl Add for Fix {
    type Output = Fix;
    #[inline]
    fn add(self, other: Fix) -> Fix {
        Fix(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fix {
    type Output = Fix;
    #[inline]
    fn sub(self, other: Fix) -> Fix {
        Fix(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fix {
    type Output = Fix;
    #[inline]
    fn neg(self) -> Fix {
        Fix(self.0.wrapping_neg())
    }
}

impl Mul for Fix {
    type Output = Fix;
    #[inline]
    fn mul(self, other: Fix) -> Fix {
        Fix(((i64::from(self.0) * i64::from(other.0)) >> 16) as i32)
    }
}

impl Div for Fix {
    type Output = Fix;
    #[inline]
    fn div(self, other: Fix) -> Fix {
        const LIMIT: i64 = i32::MAX as i64;
        match other {
            Fix::ZERO if self.0 >= 0 => Fix::MAX,
            Fix::ZERO => -Fix::MAX,
            Fix::ONE => self,
            _ => Fix((i64::from(self.0) * 65536 / i64::from(other.0)).clamp(-LIMIT, LIMIT) as i32),
        }
    }
}

/// Never negative, whatever the signs; `x % 0` is 0.
impl Rem for Fix {
    type Output = Fix;
    #[inline]
    fn rem(self, other: Fix) -> Fix {
        Fix(self.0.checked_rem_euclid(other.0).unwrap_or(0))
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.digits(&mut Default::default())))
    }
}

/// As `tostr(x, true)` shows it: `0x0001.8000`.
impl fmt::Debug for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "0x{:04x}.{:04x}", self.0 as u32 >> 16, self.0 & 0xffff)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn raw() -> impl Strategy<Value = i32> {
        let edges = prop::sample::select(vec![0, 1, -1, 1 << 16, -1 << 16, i32::MIN, i32::MAX]);
        prop_oneof![edges, any::<i32>(), (any::<i32>(), 0..32).prop_map(|(bits, n)| bits >> n)]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn arithmetic_agrees_with_wide_integers(a in raw(), b in raw()) {
            let (x, y, wide_a, wide_b) = (Fix(a), Fix(b), i128::from(a), i128::from(b));
            prop_assert_eq!((x + y).0, (wide_a + wide_b) as i32);
            prop_assert_eq!((x - y).0, (wide_a - wide_b) as i32);
            prop_assert_eq!((x * y).0, (wide_a * wide_b).div_euclid(65536) as i32);
            let most = i128::from(i32::MAX);
            let quotient = match wide_b {
                0 => if a < 0 { -most } else { most },
                65536 => wide_a,
                _ => (wide_a * 65536 / wide_b).clamp(-most, most),
            };
            prop_assert_eq!(i128::from((x / y).0), quotient);
            prop_assert_eq!(i128::from((x % y).0), wide_a.checked_rem_euclid(wide_b).unwrap_or(0));
            prop_assert_eq!(i128::from(x.sqrt().0), (wide_a.max(0) * 65536).isqrt());
        }

        #[test]
        fn a_number_reads_back_exactly_from_hex_and_nearly_from_decimals(bits in raw()) {
            let number = Fix(bits);
            prop_assert_eq!(Fix::parse(format!("{number:?}").as_bytes()), Some(number));
            prop_assert!((Fix::parse(number.to_string().as_bytes()).unwrap() - number).0.abs() <= 6);
        }
    }
}
