//! The backup file: gzipped JSON, one record a line. docs/storage.md describes it.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const FORMAT: &str = "footnote-backup";
/// Raise it when a record changes, and go on reading the earlier ones.
const VERSION: u32 = 1;
/// Far above the largest page, and low enough that a damaged file can't fill the memory.
const LONGEST_LINE: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line<R> {
    End {
        records: u64,
    },
    #[serde(untagged)]
    Record(R),
}

/// Written as Base64.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

pub(super) struct Writer<W: Write> {
    lines: BufWriter<GzEncoder<W>>,
    records: u64,
}

impl<W: Write> Writer<W> {
    pub(super) fn start(file: W) -> anyhow::Result<Self> {
        let mut writer =
            Self { lines: BufWriter::new(GzEncoder::new(file, Compression::fast())), records: 0 };
        writer.line(&Header { format: FORMAT.to_owned(), version: VERSION })?;
        Ok(writer)
    }

    pub(super) fn add(&mut self, record: &impl Serialize) -> anyhow::Result<()> {
        self.records += 1;
        self.line(record)
    }

    pub(super) fn finish(mut self) -> anyhow::Result<W> {
        self.line(&Line::<()>::End { records: self.records })?;
        Ok(self.lines.into_inner().map_err(|error| error.into_error())?.finish()?)
    }

    fn line(&mut self, value: &impl Serialize) -> anyhow::Result<()> {
        serde_json::to_writer(&mut self.lines, value)?;
        Ok(self.lines.write_all(b"\n")?)
    }
}

/// Every record, once the whole file is known to be sound.
pub(super) fn read<R: serde::de::DeserializeOwned>(file: impl Read) -> anyhow::Result<Vec<R>> {
    const DAMAGED: &str = "it is damaged or cut short";
    let mut lines = BufReader::new(GzDecoder::new(file));
    let mut next_line = || {
        let mut line = String::new();
        lines.by_ref().take(LONGEST_LINE).read_line(&mut line).map(|_| line)
    };
    let header = next_line().ok().and_then(|line| serde_json::from_str::<Header>(&line).ok());
    let header = header.filter(|header| header.format == FORMAT);
    let Header { version, .. } = header.context("it is not a file that `footnote backup` wrote")?;
    ensure!(
        version <= VERSION,
        "it has format {version}, and this Footnote reads up to {VERSION}; upgrade Footnote"
    );
    let mut records = Vec::new();
    loop {
        match serde_json::from_str(&next_line().context(DAMAGED)?) {
            Ok(Line::Record(record)) => records.push(record),
            Ok(Line::End { records: count }) => {
                // Reading to the very end is what has gzip's checksum checked.
                ensure!(next_line().context(DAMAGED)?.is_empty() && count == records.len() as u64, DAMAGED);
                return Ok(records);
            }
            Err(_) => bail!("{DAMAGED} at line {}", records.len() + 2),
        }
    }
}
