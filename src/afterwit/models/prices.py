"""List prices, from the table that ships inside genai-prices. Nothing is fetched."""

from genai_prices import Usage, calc_price

from afterwit.models.protocol import Tokens


def list_price(tokens: Tokens, model: str, url: str) -> float | None:
    """US dollars at the vendor that serves `url`, or None when the table lacks the vendor or the model."""
    usage = Usage(
        input_tokens=tokens.total - tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        output_tokens=tokens.output,
    )
    try:
        return float(calc_price(usage, model, provider_api_url=url).total_price)
    except LookupError:
        return None
