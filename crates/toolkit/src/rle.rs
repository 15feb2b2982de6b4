//! neslib's run-length code.
//!
//! The first byte is a tag that the data lacks. The tag then `n` repeats the last byte `n` more
//! times, and the tag then 0 ends the stream.
//!
//! ```
//! use nestegg_toolkit::rle;
//!
//! let stream = rle::encode(&[0, 0, 0, 0, 7])?;
//! assert_eq!(stream, [1, 0, 1, 3, 7, 1, 0]);
//! assert_eq!(rle::decode(&stream)?, [0, 0, 0, 0, 7]);
//! # Ok::<(), rle::Error>(())
//! ```

/// Why data cannot be encoded or decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Every byte value occurs in the data.
    #[error("the data uses all 256 byte values, which leaves none for the RLE tag")]
    NoFreeTag,
    /// The stream has no end mark.
    #[error("the RLE stream stops before its end mark")]
    Truncated,
    /// The stream opens with a repeat.
    #[error("the RLE stream repeats a byte before it has given one")]
    NothingToRepeat,
}

/// Encodes `data`, with the lowest value that it lacks as the tag.
///
/// # Errors
/// If it lacks none.
pub fn encode(data: &[u8]) -> Result<Vec<u8>, Error> {
    let mut used = [false; 256];
    for &byte in data {
        used[usize::from(byte)] = true;
    }
    let tag = used.iter().position(|used| !used).ok_or(Error::NoFreeTag)? as u8;

    let mut stream = vec![tag];
    for run in data.chunk_by(u8::eq) {
        stream.push(run[0]);
        for repeats in run[1..].chunks(255) {
            match repeats {
                [once] => stream.push(*once),
                _ => stream.extend([tag, repeats.len() as u8]),
            }
        }
    }
    stream.extend([tag, 0]);
    Ok(stream)
}

/// Decodes one stream, ignoring whatever follows its end mark.
///
/// # Errors
/// If the stream is cut short or opens with a repeat.
pub fn decode(stream: &[u8]) -> Result<Vec<u8>, Error> {
    let mut bytes = stream.iter().copied();
    let mut next = || bytes.next().ok_or(Error::Truncated);
    let tag = next()?;
    let mut data = Vec::new();
    loop {
        let byte = next()?;
        if byte != tag {
            data.push(byte);
            continue;
        }
        let repeats = usize::from(next()?);
        if repeats == 0 {
            return Ok(data);
        }
        let last = *data.last().ok_or(Error::NothingToRepeat)?;
        data.resize(data.len() + repeats, last);
    }
}
