"""Classifiers of works, and the methods of the two papers.

`features`, `labels` and `remainders` make a classifier's inputs; `estimators` and `validation` train it with
scikit-learn; `model` and `predictors` store and apply it with NumPy alone; `transformers` offers the inputs to
pipelines. `paper_features`, `color_weights`, `tree_study` and `tree_rules` are the 2010 paper's.
"""
