//! One int8 transformer encoder for every architecture. It runs one unpadded sequence
//! at a time, so a text's result never depends on what it was batched with.

mod architectures;
mod attention;
mod balance;
#[cfg(test)]
mod benchmark;
mod embeddings;
mod heads;
mod kernels;
mod lanes;
mod layer;
mod linear;
mod ops;
mod packed;
mod pooling;
mod self_attention;
mod slab;
mod vocabulary;
mod weights;

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use tokenizers::{EncodeInput, Encoding};

use architectures::Architecture;
use embeddings::Embeddings;
pub(super) use heads::{Classifier, SentenceEncoder};
use layer::Layer;
use ops::LayerNorm;
use packed::Pack;
pub(super) use pooling::Pooling;
use vocabulary::{Tokenizer, load_tokenizer};
use weights::Weights;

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
    architecture: Box<dyn Architecture>,
    tokenizer: Tokenizer,
    embeddings: Embeddings,
    layers: Vec<Layer>,
    final_norm: Option<LayerNorm>,
}

impl Encoder {
    fn load(Files { folder, packed }: &Files, max_tokens: usize) -> anyhow::Result<(Self, Weights)> {
        let architecture = architectures::read(folder)?;
        let weights = Weights::open(&folder.join("model.safetensors"))?;
        let mut encoder = Self {
            embeddings: architecture.embeddings(&weights)?,
            tokenizer: load_tokenizer(folder, max_tokens.min(architecture.max_tokens()))?,
            layers: Vec::new(),
            final_norm: architecture.final_norm(&weights)?,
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
        let encoding = self.tokenize(SAMPLE)?;
        let (mut sample, buckets) =
            (self.embeddings.of(&encoding)?, self.architecture.buckets(encoding.len()));
        let load = |depth| Layer::load(self.architecture.layer(weights, depth)?, &buckets, &mut sample);
        let mut layers: Vec<Layer> =
            (0..self.architecture.shape().num_hidden_layers).map(load).collect::<anyhow::Result<_>>()?;
        if let Some(Err(error)) = pack.map(|pack| pack.write(&mut layers)) {
            tracing::info!(
                "the model will be quantised at every start, as the cache can't be written: {error}"
            );
        }
        Ok(layers)
    }

    fn width(&self) -> usize {
        self.architecture.shape().hidden_size
    }

    fn tokenize<'a>(&self, input: impl Into<EncodeInput<'a>>) -> anyhow::Result<Encoding> {
        let encoding = self
            .tokenizer
            .encode(input, true)
            .map_err(|error| anyhow!("a text can't be tokenised: {error}"))?;
        ensure!(
            !encoding.is_empty()
                && encoding.get_ids().iter().all(|&id| (id as usize) < self.embeddings.words.rows),
            "the model's tokenizer.json does not belong to its weights"
        );
        Ok(encoding)
    }

    /// The last hidden states of the first `wanted` tokens. The last layer skips the others.
    fn run(&self, encoding: &Encoding, wanted: usize) -> anyhow::Result<Vec<f32>> {
        let (tokens, mut hidden) = (encoding.len(), self.embeddings.of(encoding)?);
        let buckets = self.architecture.buckets(tokens);
        for (depth, layer) in self.layers.iter().enumerate() {
            layer.apply(&mut hidden, if depth + 1 == self.layers.len() { wanted } else { tokens }, &buckets);
        }
        self.final_norm.iter().for_each(|norm| norm.apply(&mut hidden));
        Ok(hidden)
    }

    fn pooled(&self, encoding: &Encoding, pooling: Pooling) -> anyhow::Result<Vec<f32>> {
        let tokens = if pooling == Pooling::FirstToken { 1 } else { encoding.len() };
        let mut mean = vec![0.0; self.width()];
        self.run(encoding, tokens)?.chunks_exact(self.width()).for_each(|row| ops::add(&mut mean, row));
        mean.iter_mut().for_each(|sum| *sum /= tokens as f32);
        Ok(mean)
    }
}
