"""Loads a transformers model by name or from a folder, on the device that suits it."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mwp_core.errors import InputError

BASE = "base_model_name_or_path"  # in a LoRA adapter's folder


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError('this needs torch and transformers: pip install ".[models]" in the clone')


def load(name: str, device: str = "auto", generates: bool = False) -> tuple[Any, Any]:
    """Its tokenizer or processor, and the model: in bf16 on a GPU that has it.

    No code of the model's is run. The folder may be a LoRA adapter's.
    """
    require_extra()
    import torch
    import transformers as tf

    tf.utils.logging.set_verbosity_error()
    tf.utils.logging.disable_progress_bar()
    device = ("cuda" if torch.cuda.is_available() else "cpu") if device == "auto" else device
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise InputError("CUDA is not available here; use --device cpu")
    halved = device.startswith("cuda") and torch.cuda.is_bf16_supported()
    precision = torch.bfloat16 if halved else torch.float32
    try:
        adapter = Path(name, "adapter_config.json")
        base = json.loads(adapter.read_bytes())[BASE] if os.access(adapter, os.R_OK) else name
        config = tf.AutoConfig.from_pretrained(base, trust_remote_code=False)
        pairs, sees = config.is_encoder_decoder, generates and hasattr(config, "vision_config")
        if generates:
            kind = tf.AutoModelForSeq2SeqLM if pairs else tf.AutoModelForCausalLM
        else:
            kind = tf.AutoModelForTextEncoding if pairs else tf.AutoModel
        kind = tf.AutoModelForImageTextToText if sees else kind
        model = kind.from_pretrained(base, trust_remote_code=False, dtype=precision)
        if base != name:
            import peft

            model = peft.PeftModel.from_pretrained(model, name).merge_and_unload()
        reader = tf.AutoProcessor if sees else tf.AutoTokenizer
        processor = reader.from_pretrained(base, trust_remote_code=False)
        if sees:  # a figure is small, and its tiles would only take time
            processor.image_processor.do_image_splitting = False
        return processor, model.to(device).eval()
    except (OSError, ValueError, RuntimeError, ImportError, KeyError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load the model {name}: {cause}") from None
