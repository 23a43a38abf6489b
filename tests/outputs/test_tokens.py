import argparse
import asyncio.tasks
import inspect
import json

import bpe_openai
import pytest

from palace_outputs.tokens import estimate_tokens

SOURCE = inspect.getsource(asyncio.tasks)
SAMPLES = {
    "code": inspect.getsource(argparse),
    "commented code": SOURCE,
    "code in JSON": json.dumps({"content": SOURCE}),
}


@pytest.fixture(scope="module")
def o200k():
    return bpe_openai.get_encoding("o200k_base")


@pytest.mark.parametrize("sample", SAMPLES)
def test_close_to_a_real_tokenizer(o200k, sample):
    assert 0.97 <= estimate_tokens(SAMPLES[sample]) / len(o200k.encode(SAMPLES[sample])) <= 1.2


@pytest.mark.parametrize(
    "text", ["处理订单退款请求。", "Возврат денег за заказ. ", "🚀🎉", "_" * 80, " " * 200]
)
def test_other_text_is_not_underestimated(o200k, text):
    assert estimate_tokens(text * 20) >= len(o200k.encode(text * 20))
