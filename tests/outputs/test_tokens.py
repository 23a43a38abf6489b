import argparse
import asyncio.tasks
import inspect
import json
import random
import string
import uuid
from pydoc_data.topics import topics

import bpe_openai
import pytest

from palace_outputs.tokens import estimate_tokens

SOURCE = inspect.getsource(asyncio.tasks)
SAMPLES = {
    "code": inspect.getsource(argparse),
    "commented code": SOURCE,
    "code in JSON": json.dumps({"content": SOURCE}),
    "English": topics["objects"] + topics["execmodel"] + topics["exceptions"],
}


@pytest.fixture(scope="module")
def o200k():
    return bpe_openai.get_encoding("o200k_base")


@pytest.mark.parametrize("sample", SAMPLES)
def test_close_to_a_real_tokenizer(o200k, sample):
    assert 0.97 <= estimate_tokens(SAMPLES[sample]) / len(o200k.encode(SAMPLES[sample])) <= 1.2


@pytest.mark.parametrize(
    "text", ["处理订单退款请求。", "Возврат денег за заказ. ", "🚀🎉", "7 of 12, 3 4 ", "_" * 80, " " * 200]
)
def test_other_text_is_not_underestimated(o200k, text):
    assert estimate_tokens(text * 20) >= len(o200k.encode(text * 20))


ALPHABETS = {
    "lower case": string.ascii_lowercase,
    "upper case": string.ascii_uppercase,
    "base 32": string.ascii_uppercase + "234567",
    "base 36": string.ascii_lowercase + string.digits,
    "base 64": string.ascii_letters + string.digits + "+/",
    "hexadecimal": "0123456789abcdef",
    "DNA": "ACGT",
    "dna": "acgt",
    "protein": "ACDEFGHIKLMNPQRSTVWY",
}


@pytest.mark.parametrize("length", [8, 21, 300])
@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_random_strings_are_within_the_estimate(o200k, alphabet, length):
    chance = random.Random(1)
    text = "\n".join("".join(chance.choices(ALPHABETS[alphabet], k=length)) for _ in range(3000 // length))
    assert 1 <= estimate_tokens(text) / len(o200k.encode(text)) <= 1.25


def test_uuids_are_within_the_estimate(o200k):
    chance = random.Random(1)
    text = json.dumps([str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(100)])
    assert 1 <= estimate_tokens(text) / len(o200k.encode(text)) <= 1.25


SCRIPTS = {
    "Amharic": "የሰው ልጅ ሁሉ ሲወለድ ነጻና በክብርና በመብትም እኩልነት ያለው ነው።",
    "Arabic": "يولد جميع الناس أحراراً متساوين في الكرامة والحقوق.",
    "Armenian": "Բոլոր մարդիկ ծնվում են ազատ ու հավասար",
    "Bengali": "সমস্ত মানুষ স্বাধীনভাবে সমান মর্যাদা নিয়ে জন্মগ্রহণ করে",
    "Braille": "⠁⠇⠇ ⠓⠥⠍⠁⠝ ⠃⠑⠊⠝⠛⠎",
    "Burmese": "လူတိုင်းသည် တူညီ လွတ်လပ်သော",
    "Cherokee": "ᏂᎦᏓ ᎠᏂᏴᏫ ᏂᎨᎫᏓᎸᎾ ᎠᎴ ᎤᏂᏠᏱ",
    "Chinese": "人人生而自由，在尊嚴和權利上一律平等。",
    "Georgian": "ყველა ადამიანი დაბადებულია თავისუფალი",
    "Greek": "Όλοι οι άνθρωποι γεννιούνται ελεύθεροι",
    "Hebrew": "כל בני אדם נולדו בני חורין",
    "Hindi": "सभी मनुष्यों को गौरव और अधिकारों के मामले में",
    "Inuktitut": "ᐃᓅᔪᓕᒫᑦ ᐊᓂᖅᑎᕆᔪᓕᒫᑦ ᐃᓅᓚᐅᕐᒪᑕ",
    "Japanese": "すべての人間は、生まれながらにして自由である。",
    "Khmer": "មនុស្សទាំងអស់ កើតមកមានសេរីភាព",
    "Korean": "모든 인간은 태어날 때부터 자유로우며",
    "Lao": "ມະນຸດເກີດມາມີສິດເສລີພາບ",
    "mathematics": "∀x∈ℝ ∃y ⊆ 𝔸 ⇒ ∑",
    "Odia": "ସବୁ ମନୁଷ୍ୟ ଜନ୍ମକାଳରୁ ସ୍ୱାଧୀନ",
    "Polish": "Wszyscy ludzie rodzą się wolni i równi pod względem swej godności.",
    "Tamil": "மனிதப் பிறவியினர் சகலரும் சுதந்திரமாகவே",
    "Thaana": "ހުރިހާ އިންސާނުން ވެސް އުފަންވަނީ",
    "Thai": "เราทุกคนเกิดมาอย่างอิสระ",
    "Tibetan": "འགྲོ་བ་མིའི་རིགས་རྒྱུད་ཡོངས་ལ",
    "Vietnamese": "Tất cả mọi người sinh ra đều được tự do",
    "Welsh": "Genir pawb yn rhydd ac yn gydradd â'i gilydd mewn urddas a hawliau.",
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_other_languages_are_within_the_estimate(o200k, script):
    text = f"{SCRIPTS[script]} " * 10
    assert estimate_tokens(text) >= len(o200k.encode(text))
