FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir '/source[ocr,postgres]' \
    && useradd --create-home --uid 10001 loket \
    && install -d -o loket -g loket /data

USER loket
WORKDIR /data
# The models are fetched at the first start, and kept on the volume with the database.
ENV LOKET_DATA=/data/base LOKET_CACHE=/data/cache HF_HOME=/data/cache/huggingface
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["loket"]
CMD ["serve", "--host", "0.0.0.0"]
