"""Keep a site's header or basic credentials in the OS keyring."""

import sys
from argparse import ArgumentParser, Namespace

from clipdown.errors import InvalidRequestError
from clipdown.native_host.cli.output import emit, notice

_SITE_HELP = "an origin, such as https://wiki.example.com"


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    keep = actions.add_parser(
        "set",
        help="keep credentials for a site, in place of any that it has",
        description="Secrets are asked for, or read from stdin one to a line: the password, "
        "then the headers' values. They are never arguments, which other users can see.",
    )
    keep.add_argument("site", metavar="SITE", help=_SITE_HELP)
    keep.add_argument("--basic", metavar="USER", help="log in as USER with HTTP basic")
    keep.add_argument(
        "--header",
        metavar="NAME",
        action="append",
        default=[],
        help="send this header, such as Authorization or Cookie (repeatable)",
    )
    keep.add_argument(
        "--agents", action="store_true", help="let agents and the Python API use them too"
    )
    keep.set_defaults(action=_keep)
    actions.add_parser("list", help="show the sites, without their secrets")
    remove = actions.add_parser("remove", help="forget a site's credentials")
    remove.add_argument("site", metavar="SITE", help=_SITE_HELP)
    remove.set_defaults(action=_remove)


def run(arguments: Namespace) -> int:
    """Not async, so that Ctrl-C interrupts a prompt."""
    arguments.action(arguments)
    return 0


def _keep(arguments: Namespace) -> None:
    import asyncio

    from clipdown.secrets import sites

    origin, user, names = sites.origin_of(arguments.site), arguments.basic, arguments.header
    if user is None and not names:
        raise InvalidRequestError("Say what to keep: --basic USER, or --header NAME.")
    sites.check_names(names, user)
    prompts = [f"Password for {user}"] * (user is not None) + [f"Value of {n}" for n in names]
    secrets = iter(_ask(prompts))
    headers = {} if user is None else sites.basic_header(user, next(secrets))
    headers |= {name: next(secrets).strip() for name in names}
    asyncio.run(sites.keep_site(origin, headers, agents=arguments.agents))
    notice(f"Kept {', '.join(headers)} for {origin}, for {_users(arguments.agents)}.")
    if origin.startswith("http:"):
        notice("The site is http, so they travel unencrypted.")


def _list(_: Namespace) -> None:
    from clipdown.secrets.sites import kept_sites

    sites = kept_sites()
    for site in sites:
        emit(f"{site.origin}\t{', '.join(site.headers)}\t{_users(site.agents)}\n")
    if not sites:
        notice("No credentials are kept. See `clipdown auth set --help`.")


def _remove(arguments: Namespace) -> None:
    import asyncio

    from clipdown.secrets.sites import forget_site, origin_of

    origin = origin_of(arguments.site)
    is_erased = asyncio.run(forget_site(origin))
    notice(f"Credentials are no longer sent to {origin}.")
    if not is_erased:
        notice("The keyring did not delete them. Look for clipdown's entry in its own program.")


def _ask(prompts: list[str]) -> list[str]:
    from getpass import getpass

    from clipdown.text import decode_text

    if sys.stdin.isatty():
        try:
            return [getpass(f"{prompt}: ") for prompt in prompts]
        except EOFError:
            raise InvalidRequestError("Nothing was typed, so nothing was kept.") from None
    lines = decode_text(sys.stdin.buffer.read(), "utf-8")[0].rstrip("\r\n").splitlines()
    if len(lines) != len(prompts):
        raise InvalidRequestError(
            f"stdin has {len(lines)} lines. Give one for each of: {'; '.join(prompts)}."
        )
    return lines


def _users(agents: bool) -> str:
    return "you and agents" if agents else "you only"
