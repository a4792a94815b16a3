global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts/*.rules.yml]
scrape_configs:
  - job_name: tidemark
    static_configs:
      - targets: ["tidemark:9308"]
