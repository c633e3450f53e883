use std::fs;
use std::time::{Duration, SystemTime};

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use super::super::{Encoder, Files};
use super::*;

const WIDTH: usize = 32;
const ROWS_OF_A_TABLE: usize = 16;

/// A DeBERTa of one layer, since that has every kind of slab.
fn write_model(folder: &Path, seed: u64) {
    let config = json!({
        "model_type": "deberta-v2", "hidden_size": WIDTH, "intermediate_size": WIDTH, "hidden_act": "gelu",
        "num_attention_heads": 2, "num_hidden_layers": 1, "max_position_embeddings": 64,
        "relative_attention": true, "share_att_key": true, "pos_att_type": "c2p|p2c",
        "position_buckets": ROWS_OF_A_TABLE / 2, "position_biased_input": false,
    });
    let tokenizer = json!({
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordPiece", "unk_token": "?", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 20, "vocab": {"?": 0, "my": 1, "order": 2, "was": 3}},
    });
    let mut shapes = Vec::new();
    let mut part =
        |name: String, rows| shapes.extend([(format!("{name}.weight"), rows), (format!("{name}.bias"), 1)]);
    let projections = ["query", "key", "value"].map(|name| format!("attention.self.{name}_proj"));
    let others = ["attention.output", "intermediate", "output"].map(|name| format!("{name}.dense"));
    projections.iter().chain(&others).for_each(|name| part(format!("encoder.layer.0.{name}"), WIDTH));
    for parent in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        part(format!("{parent}.LayerNorm"), 1);
    }
    for table in ["embeddings.word_embeddings", "encoder.rel_embeddings"] {
        part(table.to_owned(), ROWS_OF_A_TABLE);
    }
    let mut random = fastrand::Rng::with_seed(seed);
    let mut numbers = |rows| (0..rows * WIDTH).flat_map(|_| (random.f32() - 0.5).to_le_bytes()).collect();
    let bytes: Vec<Vec<u8>> = shapes.iter().map(|(_, rows)| numbers(*rows)).collect();
    let tensors = shapes
        .iter()
        .zip(&bytes)
        .map(|((name, rows), bytes)| (name, TensorView::new(Dtype::F32, vec![*rows, WIDTH], bytes).unwrap()));
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    let weights = File::create(folder.join("model.safetensors")).unwrap();
    (&weights).write_all(&safetensors::serialize(tensors, None).unwrap()).unwrap();
    weights.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seed)).unwrap();
}

fn states(model: &Path, cache: Option<&Path>) -> Vec<f32> {
    let (encoder, _) =
        Encoder::load(&Files { folder: model.into(), packed: cache.map(Into::into) }, 64).unwrap();
    encoder.run(&encoder.tokenize("was my order late").unwrap(), 4).unwrap()
}

#[test]
fn a_model_gives_the_same_results_whatever_has_become_of_its_pack() {
    let (model, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (model, cache) = (model.path(), cache.path());
    write_model(model, 1);
    let (expected, pack) = (states(model, None), Pack::of(model, cache).unwrap());
    assert_eq!(states(model, Some(cache)), expected);
    assert_eq!(pack.read().unwrap().len(), 1);
    assert_eq!(states(model, Some(cache)), expected);

    let whole = fs::read(&pack.file).unwrap();
    let mut flipped = whole.clone();
    flipped[100] ^= 0x40;
    for damaged in [&flipped, &whole[..whole.len() / 2], &[]] {
        fs::write(&pack.file, damaged).unwrap();
        assert_eq!(states(model, Some(cache)), expected);
        assert_eq!(fs::read(&pack.file).unwrap(), whole);
    }
    let unwritable = pack.file.join("under-a-file");
    assert_eq!(states(model, Some(&unwritable)), expected);
}

#[test]
fn new_weights_replace_the_pack_of_the_old() {
    let (model, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (model, cache) = (model.path(), cache.path());
    write_model(model, 1);
    let old = states(model, Some(cache));
    write_model(model, 2);
    assert_ne!(states(model, None), old);
    assert_eq!(states(model, Some(cache)), states(model, None));
    assert_eq!(fs::read_dir(cache).unwrap().count(), 1);
}
