from collections.abc import Collection
from threading import Lock
from uuid import UUID

from cachetools import LRUCache, cached

from annotator.corpus.models import Tokenisation
from annotator.language.tokens import Tokens

# By size and not by count: a class of a hundred has a hundred short texts open.
CACHED_TOKENS = 500_000


@cached(
    LRUCache(CACHED_TOKENS, lambda tokens: min(len(tokens.starts), CACHED_TOKENS // 2)), lock=Lock()
)
def tokens_by_id(tokenisation: UUID) -> Tokens:
    """Shared between requests: do not change the result."""
    return all_tokens([tokenisation])[tokenisation]


def all_tokens(tokenisations: Collection[UUID]) -> dict[UUID, Tokens]:
    found = Tokenisation.objects.only("columns").in_bulk(list(tokenisations))
    return {key: Tokens(**tokenisation.columns) for key, tokenisation in found.items()}
