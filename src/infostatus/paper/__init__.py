"""The models, baselines, corpora and experiments of Hou (2021).

"End-to-end Neural Information Status Classification", Findings of EMNLP 2021.
"""
