"""Repeat the case study in Peng's notes: fit and test two linear discriminants on Fisher's iris."""

import pandas as pd
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from pusift import FeatureExtractor

iris = load_iris(as_frame=True)
X, y = iris.data, iris.target_names[iris.target]

# LDA is scale-invariant, and without scaling the coefficients are in the features' own units.
lda = FeatureExtractor("lda", settings={"scale": False}).fit(X, y)
print("Coefficients on all 150 flowers")
print(pd.DataFrame(lda.components_.T, X.columns, ["LD1", "LD2"]).round(4))
print("Proportion of trace:", lda.explained_variance_ratio_.round(4))

# With equal class sizes, LDA predicts the nearest class centroid in the discriminant space.
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, stratify=y, random_state=0)
predicted = make_pipeline(lda, NearestCentroid()).fit(X_train, y_train).predict(X_test)
print("\nFitted on 60% and tested on the rest")
print(pd.crosstab(predicted, y_test, rownames=["predicted"], colnames=["actual"]))
print(f"Accuracy: {(predicted == y_test).sum()} of {len(X_test)}")
