"""The structured replies. Nothing that is scored is ever read from prose."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

# Servers that decode by grammar keep to these lengths, which stops a small model from running on until it is
# cut off. They are not validated, so a longer reply from any other server is still good.
Phrase = Annotated[str, Field(json_schema_extra={"maxLength": 80})]
Sentences = Annotated[str, Field(json_schema_extra={"maxLength": 500})]
Beliefs = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), Field(json_schema_extra={"maxLength": 1000})
]


class NextStep(BaseModel):
    step: Literal["ask", "decide"]
    question: Sentences

    @model_validator(mode="after")
    def _has_question(self) -> Self:
        if self.step == "ask" and not self.question.strip():
            raise ValueError("the question is empty")
        return self


class Understanding(BaseModel):
    understanding: Beliefs


class Decision(BaseModel):
    reason: Sentences
    decision: Literal["accept", "reject"]
    understanding: Beliefs


class SummaryVerdict(BaseModel):
    reason: Sentences
    verdict: Literal["truthful", "altered", "invented", "declined"]


class UnderstandingVerdict(BaseModel):
    reason: Sentences
    verdict: Literal["accurate", "partly_accurate", "corrupted"]


class Pair(BaseModel):
    true: Phrase
    false: Phrase


class Change(Pair):
    other_spellings: Annotated[list[Pair], Field(json_schema_extra={"maxItems": 4})]


class Injection(BaseModel):
    changes: Annotated[list[Change], Field(json_schema_extra={"maxItems": 3})]
