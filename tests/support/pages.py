"""Small pages for tests that are not about conversion."""

PROSE = (
    "A rain gauge is only as good as the place where it stands, and most of them stand too "
    "close to a fence, a shed or a tree. Move yours into the open before you trust it."
)


def page(body=f"<p>{PROSE}</p>", title="Siting a gauge", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )
