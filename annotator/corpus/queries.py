from collections.abc import Collection
from functools import lru_cache
from uuid import UUID

from annotator.corpus.models import Tokenisation
from annotator.language.tokens import Tokens


@lru_cache(maxsize=32)
def tokens_by_id(tokenisation: UUID) -> Tokens:
    """Shared between requests: do not change the result."""
    return all_tokens([tokenisation])[tokenisation]


def all_tokens(tokenisations: Collection[UUID]) -> dict[UUID, Tokens]:
    found = Tokenisation.objects.only("columns").in_bulk(list(tokenisations))
    return {key: Tokens(**tokenisation.columns) for key, tokenisation in found.items()}
