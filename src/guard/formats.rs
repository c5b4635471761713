//! The plainest strings of the common formats, for the shortcut. Any other string is left to the crate.

/// True only for a string that surely has the format.
pub type Recogniser = fn(&str) -> bool;

/// `None` for a format that JSON Schema does not define, which any string has.
pub fn recogniser(format: &str) -> Option<Recogniser> {
    Some(match format {
        "date" => is_date,
        "date-time" => |text| text.split_once('T').is_some_and(|(date, time)| is_date(date) && is_time(time)),
        "time" => is_time,
        "uuid" => |text| has_form(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"),
        "duration"
        | "email"
        | "hostname"
        | "idn-email"
        | "idn-hostname"
        | "ipv4"
        | "ipv6"
        | "iri"
        | "iri-reference"
        | "json-pointer"
        | "regex"
        | "relative-json-pointer"
        | "uri"
        | "uri-reference"
        | "uri-template" => |_| false,
        _ => return None,
    })
}

/// In the form, `0` is any digit and `x` any hexadecimal one.
fn has_form(text: &str, form: &str) -> bool {
    let fits = |(own, wanted): (u8, u8)| match wanted {
        b'0' => own.is_ascii_digit(),
        b'x' => own.is_ascii_hexdigit(),
        _ => own == wanted,
    };
    text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
}

fn two_digits(text: &str, at: usize) -> u8 {
    (text.as_bytes()[at] - b'0') * 10 + (text.as_bytes()[at + 1] - b'0')
}

/// The day of a leap year is left to the crate, as is a leap second.
fn is_date(text: &str) -> bool {
    const DAYS: [u8; 13] = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    has_form(text, "0000-00-00")
        && DAYS
            .get(usize::from(two_digits(text, 5)))
            .is_some_and(|&days| (1..=days).contains(&two_digits(text, 8)))
}

fn is_time(text: &str) -> bool {
    let is_clock = |text: &str| two_digits(text, 0) < 24 && two_digits(text, 3) < 60;
    let Some((clock, rest)) = text.split_at_checked(8) else { return false };
    let fraction = rest.strip_prefix('.').map(|digits| digits.bytes().take_while(u8::is_ascii_digit).count());
    let zone = &rest[fraction.map_or(0, |digits| digits + 1)..];
    let is_zone = zone == "Z"
        || zone.strip_prefix(['+', '-']).is_some_and(|own| has_form(own, "00:00") && is_clock(own));
    has_form(clock, "00:00:00")
        && is_clock(clock)
        && two_digits(clock, 6) < 60
        && fraction != Some(0)
        && is_zone
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_crate_takes_each_string_that_is_recognised() {
        for (format, sound) in [
            ("date", "2026-02-28"),
            ("date-time", "2026-10-31T23:59:59.25+13:50"),
            ("time", "20:00:00Z"),
            ("uuid", "123e4567-e89b-12d3-a456-42661417400F"),
        ] {
            let schema = serde_json::json!({ "format": format });
            let theirs = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
            let ours = super::recogniser(format).unwrap();
            assert!(ours(sound));
            for at in 0..sound.len() {
                for new in ["", "0", "1", "2", "3", "4", "6", "9", "g", "-", ":", ".", "Z", "é", "00"] {
                    let text = [&sound[..at], new, &sound[at + 1..]].concat();
                    assert!(!ours(&text) || theirs.is_valid(&text.as_str().into()), "{text}");
                }
            }
        }
    }
}
