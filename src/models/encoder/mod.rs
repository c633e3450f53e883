//! One int8 transformer encoder for BERT, RoBERTa, XLM-R and DeBERTa. It runs one unpadded sequence
//! at a time, so a text's result never depends on what it was batched with.

mod architecture;
mod attention;
mod heads;
mod ops;
mod weights;

use std::path::Path;

use anyhow::{anyhow, ensure};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use tokenizers::{EncodeInput, Encoding, Tokenizer, TruncationParams};

use architecture::Architecture;
use attention::{Attention, relative_buckets};
pub(super) use heads::{Classifier, SentenceEncoder, SpanFinder};
use ops::{LayerNorm, Linear, add};
use weights::{Table, Weights};

struct Encoder {
    architecture: Architecture,
    tokenizer: Tokenizer,
    words: Table,
    positions: Option<Table>,
    segments: Option<Table>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    attention: Attention,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    output_norm: LayerNorm,
}

impl Encoder {
    fn load(folder: &Path, max_tokens: usize) -> anyhow::Result<(Self, Weights)> {
        let architecture = Architecture::read(folder)?;
        let weights = Weights::open(&folder.join("model.safetensors"))?;
        let (tokenizer, layers) = rayon::join(
            || load_tokenizer(folder, max_tokens.min(architecture.max_tokens())),
            || load_layers(&weights, &architecture),
        );
        let width = architecture.hidden_size;
        let table = |name| weights.table(&format!("embeddings.{name}_embeddings.weight"), width);
        let positions = architecture.has_absolute_positions().then(|| table("position")).transpose()?;
        ensure!(
            positions
                .as_ref()
                .is_none_or(|table| table.rows >= architecture.first_position() + architecture.max_tokens()),
            "it has fewer position embeddings than config.json says"
        );
        let encoder = Self {
            tokenizer: tokenizer?,
            layers: layers?,
            words: table("word")?,
            positions,
            segments: table("token_type").ok(),
            norm: layer_norm(&weights, &architecture, "embeddings")?,
            architecture,
        };
        Ok((encoder, weights))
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

    /// The last hidden states of the first `wanted` tokens. The last layer skips the others.
    fn run(&self, encoding: &Encoding, wanted: usize) -> Vec<f32> {
        let (tokens, architecture) = (encoding.len(), &self.architecture);
        let mut hidden = vec![0.0; tokens * self.width()];
        for (position, row) in hidden.chunks_exact_mut(self.width()).enumerate() {
            self.words.add_row(encoding.get_ids()[position] as usize, row);
            if let Some(positions) = &self.positions {
                positions.add_row(architecture.first_position() + position, row);
            }
            if let Some(segments) = &self.segments {
                segments.add_row((encoding.get_type_ids()[position] as usize).min(segments.rows - 1), row);
            }
        }
        self.norm.apply(&mut hidden);
        let buckets = if architecture.is_deberta() {
            relative_buckets(tokens, architecture.relative_span(), architecture.longest_distance())
        } else {
            Vec::new()
        };
        for (depth, layer) in self.layers.iter().enumerate() {
            hidden =
                layer.apply(&hidden, if depth + 1 == self.layers.len() { wanted } else { tokens }, &buckets);
        }
        hidden
    }
}

impl Layer {
    fn apply(&self, hidden: &[f32], wanted: usize, buckets: &[usize]) -> Vec<f32> {
        let mut attended = self.attention_output.apply(&self.attention.apply(hidden, wanted, buckets));
        add(&mut attended, hidden);
        self.attention_norm.apply(&mut attended);
        let mut expanded = self.expand.apply(&attended);
        Gelu {}.map_mut(&mut expanded);
        let mut output = self.contract.apply(&expanded);
        add(&mut output, &attended);
        self.output_norm.apply(&mut output);
        output
    }
}

fn load_tokenizer(folder: &Path, max_length: usize) -> anyhow::Result<Tokenizer> {
    let unreadable = |error| anyhow!("its tokenizer.json can't be read: {error}");
    let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json")).map_err(unreadable)?;
    tokenizer.with_padding(None);
    tokenizer
        .with_truncation(Some(TruncationParams { max_length, ..TruncationParams::default() }))
        .map_err(unreadable)?;
    // A "[SEP]" in a question is text.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

fn load_layers(weights: &Weights, architecture: &Architecture) -> anyhow::Result<Vec<Layer>> {
    let (width, expanded) = (architecture.hidden_size, architecture.intermediate_size);
    let relative =
        architecture.is_deberta().then(|| relative_embeddings(weights, architecture)).transpose()?;
    let suffix = if architecture.is_deberta() { "_proj" } else { "" };
    let load_layer = |depth| {
        let name = |part: &str| format!("encoder.layer.{depth}.{part}");
        let projections =
            ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}{suffix}")));
        let projection = Linear::load(weights, &projections, width, width)?;
        Ok(Layer {
            attention: Attention::new(
                projection,
                architecture.num_attention_heads,
                width,
                relative.as_deref(),
            ),
            attention_output: Linear::load(weights, &[name("attention.output.dense")], width, width)?,
            attention_norm: layer_norm(weights, architecture, &name("attention.output"))?,
            expand: Linear::load(weights, &[name("intermediate.dense")], width, expanded)?,
            contract: Linear::load(weights, &[name("output.dense")], expanded, width)?,
            output_norm: layer_norm(weights, architecture, &name("output"))?,
        })
    };
    (0..architecture.num_hidden_layers).into_par_iter().map(load_layer).collect()
}

fn relative_embeddings(weights: &Weights, architecture: &Architecture) -> anyhow::Result<Vec<f32>> {
    let table = weights.table("encoder.rel_embeddings.weight", architecture.hidden_size)?;
    ensure!(
        table.rows >= 2 * architecture.relative_span(),
        "it has fewer relative embeddings than config.json says"
    );
    let mut embeddings = table.to_vec();
    if weights.has("encoder.LayerNorm.weight") {
        layer_norm(weights, architecture, "encoder")?.apply(&mut embeddings);
    }
    Ok(embeddings)
}

fn layer_norm(weights: &Weights, architecture: &Architecture, parent: &str) -> anyhow::Result<LayerNorm> {
    LayerNorm::load(weights, parent, architecture.hidden_size, architecture.layer_norm_eps.unwrap_or(1e-12))
}
