from caffe_parser.cli import main

if __name__ == "__main__":
    main()
