FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /src/
COPY archroute /src/archroute
COPY api /src/api
COPY data /src/data
RUN pip install --no-cache-dir /src
USER 65532:65532
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=4)"]
CMD ["archroute", "serve", "--host", "0.0.0.0", "--port", "8000"]
