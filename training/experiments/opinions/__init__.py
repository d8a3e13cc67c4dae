"""Opinions parsed in languages that were never trained on (MT-Speech, SemEval-2022 Task 10)."""
