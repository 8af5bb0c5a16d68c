//! The one error type: a stable code for programs, and a message for people.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Why a call failed. The spellings are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    /// The file is empty, or in no image format.
    NotAnImage,
    /// The file is cut short or corrupt.
    Damaged,
    /// An image of a kind that is not read, such as camera RAW.
    Unsupported,
    /// Past a stated limit.
    TooLarge,
    /// Images that must have one size do not.
    SizeMismatch,
    /// An option is unknown or out of range.
    BadOption,
    /// An argument is not what the call takes.
    BadInput,
    /// The file's bytes could not be fetched, as when it was moved after it was chosen.
    Unreadable,
    /// A worker ran out of memory or trapped.
    Crashed,
    /// The caller's signal fired.
    Cancelled,
}

/// A failure whose message names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// Puts the name of the file at fault before the message.
    pub fn in_file(self, name: &str) -> Self {
        Self::new(self.code, format!("{name}: {}", self.message))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Refuses an option outside its range, NaN included.
pub fn check_range<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::new(ErrorCode::BadOption, format!("{name} is {value}, but must be from {least} to {most}.")))
}
