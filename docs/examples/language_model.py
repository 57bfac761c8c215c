"""Give the short exam to a small language model from Hugging Face. It needs torch and transformers.

python docs/examples/language_model.py --cache replies
"""

import argparse
import copy
import functools

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import senet
from senet import text


class Chat:
    """From a prompt to the model's likeliest reply, which is begun for it with "Move:"."""

    def __init__(self, name: str, tokens: int) -> None:
        self.tokenizer, self.tokens = AutoTokenizer.from_pretrained(name), tokens
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    @functools.lru_cache(1)  # noqa: B019
    def after_reading(self, rules: str):
        """Every prompt begins with the same rules, so the model reads them only once."""
        return self.model(**self.tokenizer(rules, return_tensors="pt")).past_key_values

    @torch.no_grad()
    def __call__(self, prompt: str) -> str:
        messages = [{"role": "user", "content": prompt}]
        chat = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True
        )
        inputs = self.tokenizer(f"{chat}Move:", return_tensors="pt")
        memory = copy.deepcopy(self.after_reading(chat[: chat.index("\n\nYou play ")]))
        output = self.model.generate(
            **inputs, cache=memory, max_new_tokens=self.tokens, do_sample=False
        )
        reply = output[0, inputs["input_ids"].shape[1] :]
        return f"Move:{self.tokenizer.decode(reply, skip_special_tokens=True)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Give a language model the short exam.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--questions", type=int, default=500)
    parser.add_argument("--tokens", type=int, default=7, help="the most in a reply")
    parser.add_argument("--retries", type=int, default=0)
    parser.add_argument("--cache", metavar="FOLDER", help="keep the replies here")
    arguments = parser.parse_args()

    chat = Chat(arguments.model, arguments.tokens)
    player = text.Player(
        chat, arguments.retries, concurrency=1, cache=arguments.cache, name=arguments.model
    )
    print(senet.exam(player, questions=arguments.questions, on_fault="forfeit"))
    print(player)


if __name__ == "__main__":
    main()
