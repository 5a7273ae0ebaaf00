"""Write synthetic help-desk notes: 60 positives to refunds.csv, 2,000 unlabeled to pile.csv.

The positives are about refunds, and so is a tenth of the unlabeled set. new.csv gets 100 more notes
for `predict`. Each id starts with the note's topic, which `find` does not use.
"""

import csv
import random
from pathlib import Path

TOPIC_WORDS = {
    "refund": "refund refunded money charged twice return returned receipt credit cancel order",
    "login": "password login locked account reset code email sign browser username expired link",
    "delivery": "parcel delivery courier tracking late address arrived order depot driver missing",
    "product": "battery screen broken manual size colour cable charger warranty return model noise",
    "billing": "invoice charged plan monthly card credit upgrade tax price subscription renew",
}
COMMON_WORDS = (
    "hello please help thanks today yesterday week still again customer service need problem "
    "question called wrote waiting urgent regards website phone team number soon"
)


def generate_note(topic: str, rng: random.Random) -> str:
    noise_topic = rng.choice(list(TOPIC_WORDS))
    word_counts = {TOPIC_WORDS[topic]: rng.randint(4, 8), COMMON_WORDS: rng.randint(8, 14)}
    words = [word for pool, k in word_counts.items() for word in rng.choices(pool.split(), k=k)]
    words += rng.choices(TOPIC_WORDS[noise_topic].split(), k=2)
    rng.shuffle(words)
    return " ".join(words)


def write_notes(path: Path, topics: list[str], rng: random.Random) -> None:
    rows = [(f"{topic}-{index}", generate_note(topic, rng)) for index, topic in enumerate(topics)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *rows])


if __name__ == "__main__":
    rng = random.Random(0)
    topics = ["refund"] * 200 + [topic for topic in TOPIC_WORDS if topic != "refund"] * 450
    write_notes(Path("refunds.csv"), ["refund"] * 60, rng)
    write_notes(Path("pile.csv"), rng.sample(topics, len(topics)), rng)
    write_notes(Path("new.csv"), rng.sample(topics, 100), rng)
