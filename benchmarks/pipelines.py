"""What users would run in place of `revsent predict -i IN > OUT`: a raw CSV to a scored CSV.

python benchmarks/pipelines.py vader|sklearn|MODEL IN OUT
python benchmarks/pipelines.py fit IN     # saves the pipeline that `sklearn` then uses
"""

import pickle
import sys
from pathlib import Path

import pandas as pd

SAVED = Path("pipeline.pickle")


def fit(frame: pd.DataFrame) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2)
    pipeline = make_pipeline(words, LogisticRegression(C=10, max_iter=2000))
    SAVED.write_bytes(pickle.dumps(pipeline.fit(frame["text"], frame["label"])))


def scores(peer: str, texts: list[str]) -> list[float]:
    if peer == "vader":
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        analyzer = SentimentIntensityAnalyzer()
        return [analyzer.polarity_scores(text)["compound"] for text in texts]
    if peer == "sklearn":
        return pickle.loads(SAVED.read_bytes()).predict_proba(texts)[:, 1]
    from transformers import pipeline

    return [each["score"] for each in pipeline("text-classification", peer, truncation=True)(texts)]


if __name__ == "__main__":
    frame = pd.read_csv(sys.argv[2], keep_default_na=False)
    if sys.argv[1] == "fit":
        fit(frame)
    else:
        frame.assign(score=scores(sys.argv[1], frame["text"].tolist())).to_csv(sys.argv[3])
