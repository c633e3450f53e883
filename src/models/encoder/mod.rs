//! One int8 transformer encoder for BERT, RoBERTa, XLM-R and DeBERTa. It runs one unpadded sequence
//! at a time, so a text's result never depends on what it was batched with.

mod architecture;
mod attention;
mod balance;
#[cfg(test)]
mod benchmark;
mod heads;
mod kernels;
mod lanes;
mod layer;
mod linear;
mod ops;
mod packed;
mod vocabulary;
mod weights;

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use tokenizers::{EncodeInput, Encoding};

use architecture::Architecture;
pub(super) use heads::{Classifier, SentenceEncoder, SpanFinder};
use layer::Layer;
use ops::{LayerNorm, add};
use packed::Pack;
use vocabulary::{Tokenizer, load_tokenizer};
use weights::{Table, Weights};

/// Shows each layer its usual inputs. Those that stand out are the model's own, whatever the text.
const SAMPLE: (&str, &str) = (
    "Why was my order sent back?",
    "Orders over 25 kg, and any without a name, are returned within three days. To change that, run `set --limit`: see \"Shipping\".",
);

/// Where a model is, and where its quantised form may be kept.
pub(super) struct Files {
    pub folder: PathBuf,
    pub packed: Option<PathBuf>,
}

struct Encoder {
    architecture: Architecture,
    tokenizer: Tokenizer,
    words: Table,
    positions: Option<Table>,
    /// Empty if the model has none.
    segments: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Encoder {
    fn load(Files { folder, packed }: &Files, max_tokens: usize) -> anyhow::Result<(Self, Weights)> {
        let architecture = Architecture::read(folder)?;
        let weights = Weights::open(&folder.join("model.safetensors"))?;
        let width = architecture.hidden_size;
        let table = |name| weights.table(&format!("embeddings.{name}_embeddings.weight"), width);
        let positions = architecture.has_absolute_positions().then(|| table("position")).transpose()?;
        ensure!(
            positions
                .as_ref()
                .is_none_or(|table| table.rows >= architecture.first_position() + architecture.max_tokens()),
            "it has fewer position embeddings than config.json says"
        );
        let mut encoder = Self {
            tokenizer: load_tokenizer(folder, max_tokens.min(architecture.max_tokens()))?,
            layers: Vec::new(),
            words: table("word")?,
            positions,
            segments: table("token_type").map_or(Ok(Vec::new()), |table| table.read(0..table.rows))?,
            norm: LayerNorm::load(&weights, &architecture, "embeddings")?,
            architecture,
        };
        let pack = packed.as_ref().and_then(|cache| Pack::of(folder, cache).ok());
        encoder.layers = match pack.as_ref().map(Pack::read) {
            Some(Ok(layers)) => layers,
            _ => encoder.quantise_layers(&weights, pack.as_ref())?,
        };
        Ok((encoder, weights))
    }

    fn quantise_layers(&self, weights: &Weights, pack: Option<&Pack>) -> anyhow::Result<Vec<Layer>> {
        let architecture = &self.architecture;
        let relative =
            architecture.is_deberta().then(|| relative_embeddings(weights, architecture)).transpose()?;
        let mut sample = self.first_states(&self.tokenize(SAMPLE)?)?;
        let load = |depth| Layer::load(weights, architecture, depth, relative.as_deref(), &mut sample);
        let mut layers: Vec<Layer> =
            (0..architecture.num_hidden_layers).map(load).collect::<anyhow::Result<_>>()?;
        if let Some(Err(error)) = pack.map(|pack| pack.write(&mut layers)) {
            tracing::info!(
                "the model will be quantised at every start, as the cache can't be written: {error}"
            );
        }
        Ok(layers)
    }

    fn width(&self) -> usize {
        self.architecture.hidden_size
    }

    fn tokenize<'a>(&self, input: impl Into<EncodeInput<'a>>) -> anyhow::Result<Encoding> {
        let encoding = self
            .tokenizer
            .encode(input, true)
            .map_err(|error| anyhow!("a text can't be tokenised: {error}"))?;
        ensure!(
            !encoding.is_empty() && encoding.get_ids().iter().all(|&id| (id as usize) < self.words.rows),
            "the model's tokenizer.json does not belong to its weights"
        );
        Ok(encoding)
    }

    fn first_states(&self, encoding: &Encoding) -> anyhow::Result<Vec<f32>> {
        let (tokens, architecture) = (encoding.len(), &self.architecture);
        let first = architecture.first_position();
        let mut hidden = match &self.positions {
            Some(positions) => positions.read(first..first + tokens)?,
            None => vec![0.0; tokens * self.width()],
        };
        let ids = encoding.get_ids().iter().zip(encoding.get_type_ids());
        for (row, (&word, &segment)) in hidden.chunks_exact_mut(self.width()).zip(ids) {
            add(row, &self.words.read(word as usize..word as usize + 1)?);
            let segments = self.segments.chunks_exact(self.width());
            add(row, segments.take(segment as usize + 1).next_back().unwrap_or_default());
        }
        self.norm.apply(&mut hidden);
        Ok(hidden)
    }

    /// The last hidden states of the first `wanted` tokens. The last layer skips the others.
    fn run(&self, encoding: &Encoding, wanted: usize) -> anyhow::Result<Vec<f32>> {
        let (tokens, mut hidden) = (encoding.len(), self.first_states(encoding)?);
        let buckets = self.architecture.buckets(tokens);
        for (depth, layer) in self.layers.iter().enumerate() {
            layer.apply(&mut hidden, if depth + 1 == self.layers.len() { wanted } else { tokens }, &buckets);
        }
        Ok(hidden)
    }
}

fn relative_embeddings(weights: &Weights, architecture: &Architecture) -> anyhow::Result<Vec<f32>> {
    let table = weights.table("encoder.rel_embeddings.weight", architecture.hidden_size)?;
    ensure!(
        table.rows >= 2 * architecture.relative_span(),
        "it has fewer relative embeddings than config.json says"
    );
    let mut embeddings = table.read(0..table.rows)?;
    if weights.has("encoder.LayerNorm.weight") {
        LayerNorm::load(weights, architecture, "encoder")?.apply(&mut embeddings);
    }
    Ok(embeddings)
}
