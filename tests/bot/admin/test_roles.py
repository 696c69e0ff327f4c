"""Walks every route of the admin site, so a new one is covered as soon as it is listed."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from bot.admin.app import ROUTERS
from bot.admin.request import RequiresRole
from knowledge_base.accounts.accounts import AccountRole
from tests.support.admin import app_for, client_for, words

OPEN_TO_ALL = {"/masuk", "/masuk/{token}", "/undangan/{token}"}
VIEWERS_MAY_POST = {"/keluar", "/sandi"}
ADMINS_ONLY = ("/akun", "/pengaturan/telegram", "/pengaturan/kantor", "/pengaturan/unit", "/setelan")


def needs_of(dependant):
    own = [dependant.call.role] if isinstance(dependant.call, RequiresRole) else []
    return own + [role for inner in dependant.dependencies for role in needs_of(inner)]


ROUTES = [
    (method, route.path, needs_of(route.dependant))
    for router in ROUTERS
    for route in iter_route_contexts(router.routes)
    for method in route.methods
]


def address(path):
    return "/admin" + re.sub(r"\{.*?\}", "1", path)


@pytest.fixture
def clients(live_base):
    app = app_for(live_base)
    return {role: client_for(live_base, role, app=app) for role in [None, *AccountRole]}


def test_every_route_states_a_role_fit_for_what_it_does():
    for method, path, needs in ROUTES:
        assert len(needs) == 1, path
        assert (needs == [None]) == (path in OPEN_TO_ALL), path
        if method != "GET" and path not in OPEN_TO_ALL | VIEWERS_MAY_POST:
            assert needs[0] in (AccountRole.EDITOR, AccountRole.ADMIN), path
        if path.startswith(ADMINS_ONLY):
            assert needs == [AccountRole.ADMIN], path


def test_every_route_refuses_each_wrong_role(clients):
    for method, path, (least,) in ROUTES:
        if least is None:
            continue
        response = clients[None].request(method, address(path), follow_redirects=False)
        assert (response.status_code, response.headers["location"].partition("?")[0]) == (303, "/admin/masuk"), path
        for role in list(AccountRole)[: list(AccountRole).index(least)]:
            response = (clients[role].get if method == "GET" else clients[role].submit)(address(path))
            assert (response.status_code, "Peran akun Anda" in words(response)) == (403, True), (role, path)


def test_every_post_needs_the_csrf_token_and_this_origin(clients):
    admin = clients[AccountRole.ADMIN]
    for path in [address(path) for method, path, _ in ROUTES if method != "GET"]:
        forged = admin.post(path, data={"csrf": "é"}), admin.submit(path, headers={"sec-fetch-site": "same-site"})
        for response in forged:
            assert (response.status_code, "kedaluwarsa" in words(response)) == (403, True), path


def test_menu_leads_only_to_pages_that_the_role_may_open(clients):
    least = {address(path): needs[0] for method, path, needs in ROUTES if method == "GET"}
    for rank, role in enumerate(AccountRole):
        for link in clients[role].read("/admin/").select("#menu a"):
            assert least.get(link["href"], role) in list(AccountRole)[: rank + 1], (role, link["href"])
