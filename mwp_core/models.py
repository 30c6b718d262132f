"""Loads a transformers model by name or from a folder, on the device that suits it."""

from importlib.util import find_spec
from typing import Any

from mwp_core.errors import InputError


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError('this needs torch and transformers: pip install ".[models]" in the clone')


def load(name: str, device: str = "auto", generates: bool = False) -> tuple[Any, Any]:
    """Its tokenizer and the model: in bf16 on a GPU that has it. No code of the model's is run."""
    require_extra()
    import torch
    import transformers as tf

    tf.utils.logging.set_verbosity_error()
    tf.utils.logging.disable_progress_bar()
    device = ("cuda" if torch.cuda.is_available() else "cpu") if device == "auto" else device
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise InputError("CUDA is not available here; use --device cpu")
    halved = device.startswith("cuda") and torch.cuda.is_bf16_supported()
    try:
        pairs = tf.AutoConfig.from_pretrained(name, trust_remote_code=False).is_encoder_decoder
        if generates:
            kind = tf.AutoModelForSeq2SeqLM if pairs else tf.AutoModelForCausalLM
        else:
            kind = tf.AutoModelForTextEncoding if pairs else tf.AutoModel
        model = kind.from_pretrained(name, trust_remote_code=False)
        tokenizer = tf.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        return tokenizer, model.to(device, torch.bfloat16 if halved else torch.float32).eval()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot load the model {name}: {str(error).splitlines()[0]}") from None
