"""A client for the local page, on a server that the test has started."""

import re
from urllib.parse import urlsplit

import lxml.html
import requests


class Client:
    def __init__(self, server):
        self.server = server
        self.origin = f"http://{urlsplit(server.address).netloc}"
        self.session = requests.Session()
        # No proxy from the environment.
        self.session.trust_env = False
        self.session.get(server.address).raise_for_status()

    def get(self, path, **settings):
        return self.session.get(self.origin + path, **settings)

    def post(self, path, files=None, **fields):
        """Make a change, and return the page at once."""
        files = files and [("file", each) for each in files.items()]
        response = self.session.post(self.origin + path, fields, files=files, headers={"Origin": self.origin})
        response.raise_for_status()
        return lxml.html.fromstring(response.text)

    def change(self, path, files=None, **fields):
        """Make a change that must not be refused, and return the page once it is built."""
        page = self.post(path, files, **fields)
        assert not page.xpath("//*[@data-refused]"), texts(page, "//*[@class='problem']")
        return self.page()

    def refused(self, path, files=None, **fields):
        """Why a change is refused, as it stands in the form that asked."""
        page = self.post(path, files, **fields)
        assert page.xpath("//*[@data-refused]")
        [problem] = texts(page, f"//form[@id='{re.search(r'cause=([^&]+)', path)[1]}']/*[@class='problem']")
        return problem

    def page(self, tab="table", **query):
        for _ in range(180):
            page = lxml.html.fromstring(self.get("/", params={"tab": tab, "wait": 1, **query}).text)
            if not page.xpath("//*[@data-busy]"):
                return page
        raise TimeoutError

    def link(self, name):
        return self.page("download").xpath(f"//*[@id='get-{name}']/a/@href")[0]

    def download(self, name):
        response = self.get(self.link(name))
        assert response.status_code == 200, response.text
        return response.content

    def report(self):
        return self.get(self.page().xpath("//*[@id='frames']/@data-report")[0])


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]
