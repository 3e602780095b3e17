"""The nginx configuration in docs/operations.md, on loopback, with a certificate made for the run."""

import re
import ssl
import subprocess
import time
from pathlib import Path

import httpx2

from tests.benchmarks.measure import Site, database, report
from tests.servers import free_port

CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"


def run(options):
    folder, port = options.folder, free_port()
    url = f"https://localhost:{port}"
    openssl = ["openssl", *CERTIFICATE.split(), "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    with Site(folder / "home", MEMORY_SITE_URL=url, **database()) as site:
        [keys] = site.start().keys("p")
        site.run("check", "--deploy", "--fail-level", "WARNING")
        site.run("shell", "-c", "user = User.objects.get(); user.set_password('open sesame'); user.save()")
        guide = (Path(__file__).parents[2] / "docs/operations.md").read_text()
        block = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
        for old, new in [("443", f"127.0.0.1:{port}"), (":8000", f":{site.port}"), ("/etc/ssl/memory", folder)]:
            block = block.replace(old, str(new))
        (folder / "nginx.conf").write_text(f"daemon off; pid {folder}/pid; events {{}} http {{ {block} }}")
        nginx = subprocess.Popen(["/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"])
        try:
            time.sleep(1)
            trust = ssl.create_default_context(cafile=folder / "cert.pem")
            with httpx2.Client(base_url=url, verify=trust, follow_redirects=True, trust_env=False) as client:
                assert "Strict-Transport-Security" in client.get("/login/").headers
                form = {"username": "owner", "password": "open sesame"}
                form["csrfmiddlewaretoken"] = client.cookies["memory_site_csrf"]
                assert "Sign out" in client.post("/login/", data=form, headers={"Origin": url}).text
                client.headers["Authorization"] = f"Bearer {keys[1]}"
                large = [{"key": str(number), "response": "r " * 400_000} for number in range(4)]
                assert client.post("/api/v1/projects/p/chunks/", json=large, timeout=60).status_code == 201
                assert client.get("/api/v1/projects/p/chunks/?limit=1").json()["next"].startswith(url)
                assert client.get("/readyz").status_code == 200
        finally:
            nginx.terminate()
    report("`check --deploy`, sign-in, a 3 MB write and paging through TLS", "passed")
