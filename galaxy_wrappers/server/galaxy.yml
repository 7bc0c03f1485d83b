# Settings of the local Galaxy. serve.py fills in the names that start with a dollar sign.
galaxy:
  data_dir: $state/data
  managed_config_dir: $state
  tool_config_file: $state/tool_conf.xml
  tool_data_table_config_path: $state/tool_data_table_conf.xml
  tool_sheds_config_file: $state/tool_sheds_conf.xml
  datatypes_config_file: $state/datatypes_conf.xml
  log_level: INFO
  brand: netmarker

  id_secret: $id_secret
  bootstrap_admin_api_key: $bootstrap_key
  admin_users: $email
  require_login: true
  allow_local_account_creation: false

  # Nothing is fetched from another host.
  conda_auto_init: false
  conda_auto_install: false
  dependency_resolvers: []
  involucro_auto_init: false
  enable_mulled_containers: false
  container_resolvers: [{type: explicit}]
  edam_panel_views: ""
  enable_tool_shed_check: false
  biotools_use_api: false
  enable_tool_recommendations: false
  tool_training_recommendations: false
  enable_help_forum_tool_panel_integration: false
  enable_old_display_applications: false

  # A Celery worker takes the uploads and sets the outputs' metadata, so that no job imports Galaxy anew.
  # The long timeouts make SQLite's writers wait for each other on a busy machine.
  enable_celery_tasks: true
  metadata_strategy: directory_celery
  database_connection: sqlite:///$state/galaxy.sqlite?isolation_level=IMMEDIATE&timeout=300
  amqp_internal_connection: sqlalchemy+sqlite:///$state/control.sqlite?isolation_level=IMMEDIATE&timeout=300
  celery_conf:
    broker_url: sqlalchemy+sqlite:///$state/broker.sqlite?isolation_level=IMMEDIATE&timeout=300
    result_backend: db+sqlite:///$state/results.sqlite?isolation_level=IMMEDIATE&timeout=300
    task_routes:
      galaxy.fetch_data: galaxy.external
      galaxy.set_job_metadata: galaxy.external

  job_config:
    runners:
      local: {load: "galaxy.jobs.runners.local:LocalJobRunner", workers: 3}
    execution:
      default: container
      environments:
        container:
          runner: local
          local_slots: $slots
          docker_enabled: true
          docker_cmd: $engine
          docker_sudo: false
          docker_net: none
          # Galaxy then mounts a folder of the job's own as /tmp.
          tmp_dir: true
          docker_run_extra_arguments: --pull=never --read-only $engine_options
          container_override: [{type: docker, identifier: "$image"}]
          env: $engine_variables
