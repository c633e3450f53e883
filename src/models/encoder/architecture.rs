//! A model's `config.json`: the parts of it that the encoder needs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::attention::relative_buckets;

#[derive(Deserialize)]
pub(super) struct Architecture {
    model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    max_position_embeddings: usize,
    pub layer_norm_eps: Option<f32>,
    hidden_act: String,
    pad_token_id: Option<usize>,
    #[serde(default)]
    pub id2label: BTreeMap<usize, String>,
    position_embedding_type: Option<String>,
    #[serde(flatten)]
    deberta: Deberta,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Deberta {
    relative_attention: bool,
    share_att_key: bool,
    conv_kernel_size: usize,
    position_buckets: i64,
    max_relative_positions: i64,
    position_biased_input: Option<bool>,
    pos_att_type: serde_json::Value,
}

impl Architecture {
    pub(super) fn read(folder: &Path) -> anyhow::Result<Self> {
        let bytes = std::fs::read(folder.join("config.json")).context("it has no readable config.json")?;
        let config: serde_json::Value =
            serde_json::from_slice(&bytes).context("its config.json is damaged")?;
        let family = config["model_type"].as_str().unwrap_or("unknown");
        ensure!(
            ["bert", "roberta", "xlm-roberta", "deberta-v2"].contains(&family),
            "its architecture is {family}, and only BERT, RoBERTa, XLM-R and DeBERTa-v2/v3 are supported"
        );
        let found: Self = serde_json::from_value(config).context("its config.json is incomplete")?;
        ensure!(
            found.hidden_act == "gelu",
            "its activation is {}, and only gelu is supported",
            found.hidden_act
        );
        ensure!(
            found.position_embedding_type.as_deref().is_none_or(|kind| kind == "absolute"),
            "only absolute position embeddings are supported for {}",
            found.model_type
        );
        ensure!(
            found.hidden_size > 0
                && found.intermediate_size > 0
                && found.hidden_size.is_multiple_of(found.num_attention_heads)
                && found.max_tokens() >= 16,
            "the sizes in its config.json don't fit together"
        );
        if found.is_deberta() {
            let deberta = &found.deberta;
            let both_directions =
                ["c2p", "p2c"].iter().all(|term| deberta.pos_att_type.to_string().contains(term));
            ensure!(
                deberta.relative_attention
                    && deberta.share_att_key
                    && both_directions
                    && deberta.conv_kernel_size == 0,
                "DeBERTa is supported only with shared relative attention in both directions and no convolution, as in v3"
            );
        }
        Ok(found)
    }

    pub(super) fn is_deberta(&self) -> bool {
        self.model_type == "deberta-v2"
    }

    pub(super) fn has_absolute_positions(&self) -> bool {
        !self.is_deberta() || self.deberta.position_biased_input != Some(false)
    }

    /// RoBERTa counts positions from just past its padding token.
    pub(super) fn first_position(&self) -> usize {
        if self.model_type.ends_with("roberta") { self.pad_token_id.unwrap_or(1) + 1 } else { 0 }
    }

    pub(super) fn max_tokens(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position())
    }

    /// The longest relative distance that is told apart.
    fn longest_distance(&self) -> usize {
        positive(self.deberta.max_relative_positions).unwrap_or(self.max_position_embeddings)
    }

    /// See [`relative_buckets`]. Empty for a model without relative positions.
    pub(super) fn buckets(&self, tokens: usize) -> Vec<usize> {
        if self.is_deberta() {
            relative_buckets(tokens, self.relative_span(), self.longest_distance())
        } else {
            Vec::new()
        }
    }

    /// Half the number of relative embeddings.
    pub(super) fn relative_span(&self) -> usize {
        positive(self.deberta.position_buckets).unwrap_or(self.longest_distance())
    }
}

fn positive(number: i64) -> Option<usize> {
    usize::try_from(number).ok().filter(|&number| number > 0)
}
